/** Derives requests from a rule, and compares what old and new policies make of them. */
@NullMarked
package dev.pratique.convert.internal.check;

import org.jspecify.annotations.NullMarked;
