/** Preconditions, deny conditions and their operators. */
@NullMarked
package dev.pratique.internal.classic.condition;

import org.jspecify.annotations.NullMarked;
