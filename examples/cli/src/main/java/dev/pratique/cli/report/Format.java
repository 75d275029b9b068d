package dev.pratique.cli.report;

import dev.pratique.Diagnostic;
import java.util.List;

/** A form of output that is written in pieces, so that no run has to hold all its results. */
public interface Format {
  default String header() {
    return "";
  }

  /** Returns the piece for one resource; empty if there is nothing to say. Thread-safe. */
  String render(Checked checked);

  /** Returns what goes before the first piece, if there is one. */
  default String beforeFirst() {
    return "";
  }

  /** Returns what goes between two pieces. */
  default String separator() {
    return "";
  }

  /** Returns the end, given the totals and the inputs that could not be used. */
  String footer(Summary summary, List<Diagnostic> errors);
}
