/** Go's regular expressions. */
@NullMarked
package dev.pratique.internal.value.regex;

import org.jspecify.annotations.NullMarked;
