/** Preconditions, deny conditions and their operators. */
@NullMarked
package dev.pratique.internal.condition;

import org.jspecify.annotations.NullMarked;
