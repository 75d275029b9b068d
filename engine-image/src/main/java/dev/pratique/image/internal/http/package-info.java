/** The client side of the OCI distribution protocol. */
@NullMarked
package dev.pratique.image.internal.http;

import org.jspecify.annotations.NullMarked;
