/** The requests, responses and functions of the Envoy and HTTP authorization modes. */
@NullMarked
package dev.pratique.cel.internal.library.authz;

import org.jspecify.annotations.NullMarked;
