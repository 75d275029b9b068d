/** Translates what validate rules check. */
@NullMarked
package dev.pratique.convert.internal.validate;

import org.jspecify.annotations.NullMarked;
