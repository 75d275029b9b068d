package dev.pratique.internal.document.input;

import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.document.yaml.Span;

/** Where in a file a text starts: its line from 1, and its column from 0. */
record Origin(String file, int line, int column) {
  /** Returns the origin of a stretch of this text. */
  Origin of(Span span) {
    return new Origin(file, line + span.line(), span.column());
  }

  Unreadable unreadable(UnreadableException fault) {
    return new Unreadable(fault.in(file, line));
  }
}
