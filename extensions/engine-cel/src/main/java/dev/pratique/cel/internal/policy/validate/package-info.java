/** The kinds and rules that check a resource with CEL. */
@NullMarked
package dev.pratique.cel.internal.policy.validate;

import org.jspecify.annotations.NullMarked;
