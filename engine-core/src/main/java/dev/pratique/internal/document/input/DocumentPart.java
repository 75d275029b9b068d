package dev.pratique.internal.document.input;

import dev.pratique.Manifests;

/** A piece of the input that is yet to be parsed, and can be read on any thread. */
public interface DocumentPart extends Manifests {
  /** Returns how many characters it holds, to bound what is under way; 0 if that is not known. */
  default int textSize() {
    return 0;
  }

  /** Returns false only if no key or value of its documents has this word. */
  default boolean mayContain(String word) {
    return true;
  }
}
