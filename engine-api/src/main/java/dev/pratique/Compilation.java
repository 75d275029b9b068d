package dev.pratique;

import java.util.List;

/** The policies that compiled, and all that was found wrong. Immutable. */
public interface Compilation {
  /** Returns the policies without errors. Use {@link #orElseThrow} unless a partial set will do. */
  PolicySet policies();

  /** Returns the errors and warnings, by file and position. */
  List<Diagnostic> diagnostics();

  /** Returns whether any document was left out because of an error. */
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
