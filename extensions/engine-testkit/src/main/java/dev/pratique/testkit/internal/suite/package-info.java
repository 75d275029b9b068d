/** Reads {@code kyverno-test.yaml} files and holds their expectations against decisions. */
@NullMarked
package dev.pratique.testkit.internal.suite;

import org.jspecify.annotations.NullMarked;
