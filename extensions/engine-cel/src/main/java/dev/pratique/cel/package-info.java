/** Authorizes a service's own requests with ValidatingPolicies in the modes Envoy and HTTP. */
@NullMarked
package dev.pratique.cel;

import org.jspecify.annotations.NullMarked;
