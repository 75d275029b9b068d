package dev.pratique.internal.document;

import java.util.Locale;

/** The stable names of diagnostics. Each has a row in docs/reference/diagnostics.md and a test. */
public enum Code {
  UNREADABLE_FILE,
  INVALID_YAML,
  LIMIT_EXCEEDED,
  UNKNOWN_KIND,
  UNKNOWN_FIELD,
  MISSING_FIELD,
  WRONG_TYPE,
  INVALID_VALUE,
  CONFLICTING_FIELDS,
  DUPLICATE_NAME,
  INVALID_EXPRESSION,
  INVALID_PATTERN,
  INVALID_SCHEDULE,
  UNDEFINED_VARIABLE,
  FORBIDDEN_VARIABLE,
  NEEDS_ADMISSION,
  OUTSIDE_NAMESPACE,
  DEPRECATED,
  NOT_PORTABLE,
  SUSPICIOUS,
  MISSING_EXTENSION,
  UNSUPPORTED;

  /** Returns the name as users see it, such as {@code unknown-field}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
