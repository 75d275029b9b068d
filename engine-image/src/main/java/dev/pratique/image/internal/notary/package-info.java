/** Offline verification of Notary Project signatures, in JWS and COSE envelopes. */
@NullMarked
package dev.pratique.image.internal.notary;

import org.jspecify.annotations.NullMarked;
