/** Patterns with {@code *} and {@code ?}. */
@NullMarked
package dev.pratique.internal.value.wildcard;

import org.jspecify.annotations.NullMarked;
