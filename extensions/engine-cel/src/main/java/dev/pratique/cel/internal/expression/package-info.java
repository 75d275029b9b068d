/** Compiles CEL expressions into trees of small nodes, and evaluates them. */
@NullMarked
package dev.pratique.cel.internal.expression;

import org.jspecify.annotations.NullMarked;
