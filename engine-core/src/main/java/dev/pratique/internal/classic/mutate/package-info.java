/** The mutate rule, on the requested resource and on stored targets. */
@NullMarked
package dev.pratique.internal.classic.mutate;

import org.jspecify.annotations.NullMarked;
