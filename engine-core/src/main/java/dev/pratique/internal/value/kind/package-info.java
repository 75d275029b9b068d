/** Relates kinds to resource names and scopes. */
@NullMarked
package dev.pratique.internal.value.kind;

import org.jspecify.annotations.NullMarked;
