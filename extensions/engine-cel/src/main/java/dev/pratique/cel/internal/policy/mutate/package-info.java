/** The kinds that change a resource with CEL. */
@NullMarked
package dev.pratique.cel.internal.policy.mutate;

import org.jspecify.annotations.NullMarked;
