package dev.pratique.internal.lint;

import dev.pratique.internal.syntax.Code;
import dev.pratique.internal.syntax.Field;

/** {@link Field#error} or {@link Field#warning}. */
@FunctionalInterface
interface Severity {
  void report(Field field, Code code, String message, String help);
}
