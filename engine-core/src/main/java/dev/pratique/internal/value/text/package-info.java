/** Searching texts in linear time. */
@NullMarked
package dev.pratique.internal.value.text;

import org.jspecify.annotations.NullMarked;
