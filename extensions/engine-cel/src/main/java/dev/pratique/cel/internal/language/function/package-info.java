/** How a library declares its functions and implements them. */
@NullMarked
package dev.pratique.cel.internal.language.function;

import org.jspecify.annotations.NullMarked;
