package dev.pratique.image.internal.rule;

import dev.pratique.Violation;

/** An image that a check does not admit. */
record ImageViolation(String path, String reason) implements Violation {
  ImageViolation(CheckedImage target, String reason) {
    this(target.found().pointer(), reason);
  }
}
