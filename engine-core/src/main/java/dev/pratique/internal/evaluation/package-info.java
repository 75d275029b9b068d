/** Runs the rules of a policy set on a request, the same way for every policy kind. */
@NullMarked
package dev.pratique.internal.evaluation;

import org.jspecify.annotations.NullMarked;
