/** Runs {@code kyverno-test.yaml} suites, and measures which rules they cover. */
@NullMarked
package dev.pratique.offline.suite;

import org.jspecify.annotations.NullMarked;
