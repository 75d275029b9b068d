package dev.pratique.testing;

import org.opentest4j.TestAbortedException;

/** A test that lacks something is skipped, or fails under {@code -Dpratique.noSkips}. */
final class Prerequisites {
  private Prerequisites() {}

  static RuntimeException missing(String what) {
    return Boolean.getBoolean("pratique.noSkips")
        ? new IllegalStateException("this test needs " + what + ", and skipping is switched off")
        : new TestAbortedException("skipped: needs " + what);
  }
}
