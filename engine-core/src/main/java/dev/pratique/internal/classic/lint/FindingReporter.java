package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;

/** {@link Field#error} or {@link Field#warning}. */
@FunctionalInterface
interface FindingReporter {
  /** A warning about something that Kyverno's command line runs, and its webhook refuses. */
  FindingReporter IN_CLUSTER =
      (field, code, message, help) -> field.refusedInCluster().warning(code, message, help);

  void report(Field field, Code code, String message, String help);
}
