/** Reads {@code kyverno-test.yaml} files and holds their expectations against decisions. */
@NullMarked
package dev.pratique.offline.internal.suite;

import org.jspecify.annotations.NullMarked;
