package dev.pratique.internal.extension.translation;

/** Writes one policy as an admission policy of Kubernetes. Immutable. */
@FunctionalInterface
public interface Translator {
  /** For the kinds that have no such form. */
  Translator NONE = draft -> draft.refuse("this kind of policy has no counterpart in Kubernetes");

  void translate(NativeDraft draft);
}
