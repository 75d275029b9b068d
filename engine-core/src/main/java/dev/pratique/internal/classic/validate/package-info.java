/** The validate rule: patterns, deny conditions and loops over them. */
@NullMarked
package dev.pratique.internal.classic.validate;

import org.jspecify.annotations.NullMarked;
