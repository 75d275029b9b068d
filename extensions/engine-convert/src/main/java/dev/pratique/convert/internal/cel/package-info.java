/** CEL expressions as trees, which simplify themselves and print as people write them. */
@NullMarked
package dev.pratique.convert.internal.cel;

import org.jspecify.annotations.NullMarked;
