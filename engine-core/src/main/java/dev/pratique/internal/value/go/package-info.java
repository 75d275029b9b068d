/** Go's formats for numbers, text, times and durations. */
@NullMarked
package dev.pratique.internal.value.go;

import org.jspecify.annotations.NullMarked;
