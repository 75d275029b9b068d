/** Compiles CEL expressions into trees of small nodes, and evaluates them. */
@NullMarked
package dev.pratique.cel.internal.language;

import org.jspecify.annotations.NullMarked;
