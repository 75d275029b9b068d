/** Decodes X.509 certificates and requests into the trees that policies read. */
@NullMarked
package dev.pratique.internal.certificate;

import org.jspecify.annotations.NullMarked;
