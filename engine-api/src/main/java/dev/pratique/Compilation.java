package dev.pratique;

import java.util.List;

/** The policies that compiled, and all that was found wrong. Immutable. */
public interface Compilation {
  /**
   * Returns all that can run. A rule with an error is there too, and gives {@link Status#ERROR} for
   * what it matches; an error outside the rules does that to all of them. An exception or a binding
   * with an error is left out. Use {@link #orElseThrow} unless such a set will do.
   */
  PolicySet policies();

  /** Returns the errors and warnings, by file and position. */
  List<Diagnostic> diagnostics();

  /** Returns whether any document has an error. */
  default boolean hasErrors() {
    return diagnostics().stream().anyMatch(Diagnostic::isError);
  }

  /**
   * Returns the policies if all of them compiled.
   *
   * @throws InvalidInputException with every diagnostic otherwise
   */
  default PolicySet orElseThrow() {
    if (hasErrors()) {
      throw new InvalidInputException(diagnostics());
    }
    return policies();
  }
}
