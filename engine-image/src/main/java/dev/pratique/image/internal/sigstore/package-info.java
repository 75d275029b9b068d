/** Offline verification of Sigstore signatures: bundles, certificates and transparency logs. */
@NullMarked
package dev.pratique.image.internal.sigstore;

import org.jspecify.annotations.NullMarked;
