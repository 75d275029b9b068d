/** Keeps the trusted root of Sigstore current. */
@NullMarked
package dev.pratique.image.tuf;

import org.jspecify.annotations.NullMarked;
