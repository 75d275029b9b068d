/** Bounds the work of an evaluation, and names the ways in which one fails. */
@NullMarked
package dev.pratique.internal.value.budget;

import org.jspecify.annotations.NullMarked;
