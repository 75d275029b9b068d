/** Translates merges and JSON Patches. */
@NullMarked
package dev.pratique.convert.internal.mutate;

import org.jspecify.annotations.NullMarked;
