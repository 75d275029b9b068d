/** Translates image verification. */
@NullMarked
package dev.pratique.convert.internal.image;

import org.jspecify.annotations.NullMarked;
