package dev.pratique.image.internal.rule;

import dev.pratique.internal.image.FoundImage;
import dev.pratique.internal.value.ImageReference;

/** One image under one check. */
record Target(
    ImageCheck check, FoundImage found, ImageCheck.Coverage coverage, Update.Treatment treatment) {
  ImageReference image() {
    return found.image();
  }

  boolean needsVerifying() {
    return check.hasDemands && coverage == ImageCheck.Coverage.COVERED;
  }

  boolean needsPinning() {
    return check.mutatesDigest && image().digest().isEmpty();
  }
}
