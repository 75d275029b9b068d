/** Finds rules by name, and sums up their results. */
@NullMarked
package dev.pratique.offline.internal.rule;

import org.jspecify.annotations.NullMarked;
