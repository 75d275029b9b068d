/** Translates JMESPath, variables, conditions and context entries. */
@NullMarked
package dev.pratique.convert.internal.query;

import org.jspecify.annotations.NullMarked;
