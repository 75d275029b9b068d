/** The PolicyException of the CEL kinds. */
@NullMarked
package dev.pratique.cel.internal.policy.exception;

import org.jspecify.annotations.NullMarked;
