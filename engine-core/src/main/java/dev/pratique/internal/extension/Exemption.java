package dev.pratique.internal.extension;

import dev.pratique.Manifest;

/**
 * A policy exception of any kind. The rules that it attaches to ask it through {@link Exemptions}.
 */
public interface Exemption extends Attachment {
  /** Returns the name that results list. */
  String name();

  /** Returns the document that was compiled. */
  Manifest manifest();
}
