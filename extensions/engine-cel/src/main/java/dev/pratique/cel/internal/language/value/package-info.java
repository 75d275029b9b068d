/** The values that CEL expressions compute with, and the operators on them. */
@NullMarked
package dev.pratique.cel.internal.language.value;

import org.jspecify.annotations.NullMarked;
