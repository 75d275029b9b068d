/** Writes and converts test suites. */
@NullMarked
package dev.pratique.convert.internal.suite;

import org.jspecify.annotations.NullMarked;
