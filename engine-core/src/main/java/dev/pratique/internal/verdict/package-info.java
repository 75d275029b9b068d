/**
 * Turns rule results into a decision: whether it denies, in which words, and with which warnings.
 */
@NullMarked
package dev.pratique.internal.verdict;

import org.jspecify.annotations.NullMarked;
