package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;

/** {@link Field#error} or {@link Field#warning}. */
@FunctionalInterface
interface Severity {
  void report(Field field, Code code, String message, String help);
}
