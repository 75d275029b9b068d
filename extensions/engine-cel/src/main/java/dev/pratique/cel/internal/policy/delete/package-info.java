/** DeletingPolicy. */
@NullMarked
package dev.pratique.cel.internal.policy.delete;

import org.jspecify.annotations.NullMarked;
