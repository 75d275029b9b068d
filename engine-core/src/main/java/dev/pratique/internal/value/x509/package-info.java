/** Decodes X.509 certificates and requests into the trees that policies read. */
@NullMarked
package dev.pratique.internal.value.x509;

import org.jspecify.annotations.NullMarked;
