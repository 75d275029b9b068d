/**
 * Turns rule results into a decision: whether it denies, in which words, and with which warnings.
 */
@NullMarked
package dev.pratique.internal.evaluation.verdict;

import org.jspecify.annotations.NullMarked;
