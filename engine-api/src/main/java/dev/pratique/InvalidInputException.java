package dev.pratique;

import java.util.List;
import java.util.stream.Collectors;

/** Policies or manifests had errors. The message lists every diagnostic. */
public final class InvalidInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final transient List<Diagnostic> diagnostics;

  /** Creates an exception that lists these diagnostics. */
  public InvalidInputException(List<Diagnostic> diagnostics) {
    super(diagnostics.stream().map(Diagnostic::toString).collect(Collectors.joining("\n")));
    this.diagnostics = List.copyOf(diagnostics);
  }

  /** Returns the errors and warnings. */
  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }
}
