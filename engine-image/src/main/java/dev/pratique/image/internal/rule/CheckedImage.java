package dev.pratique.image.internal.rule;

import dev.pratique.internal.extension.image.FoundImage;
import dev.pratique.internal.value.image.ImageReference;

/**
 * One image under one check.
 *
 * @param image what the check calls it, which lacks the digest if an earlier rule added that
 */
record CheckedImage(
    ImageCheck check,
    FoundImage found,
    ImageReference image,
    ImageCheck.Coverage coverage,
    UnchangedImages.Treatment treatment) {
  boolean needsVerifying() {
    return check.hasAttestors && coverage == ImageCheck.Coverage.COVERED;
  }

  boolean needsPinning() {
    return check.mutatesDigest && image().digest().isEmpty();
  }
}
