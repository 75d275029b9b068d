/** Keys, certificates, digests and timestamps, on the JDK's and Bouncy Castle's primitives. */
@NullMarked
package dev.pratique.image.internal.crypto;

import org.jspecify.annotations.NullMarked;
