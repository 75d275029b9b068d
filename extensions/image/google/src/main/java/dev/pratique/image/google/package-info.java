/** Reads keys from Cloud KMS, and logs in to Artifact Registry. */
@NullMarked
package dev.pratique.image.google;

import org.jspecify.annotations.NullMarked;
