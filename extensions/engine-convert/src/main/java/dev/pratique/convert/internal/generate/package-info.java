/** Translates generate rules. */
@NullMarked
package dev.pratique.convert.internal.generate;

import org.jspecify.annotations.NullMarked;
