/** Assertion trees, and the {@code validate.assert} rule that holds one. */
@NullMarked
package dev.pratique.internal.classic.validate.assertion;

import org.jspecify.annotations.NullMarked;
