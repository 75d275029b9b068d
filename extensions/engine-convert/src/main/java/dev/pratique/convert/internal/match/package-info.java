/** Translates which requests a rule is about. */
@NullMarked
package dev.pratique.convert.internal.match;

import org.jspecify.annotations.NullMarked;
