package dev.pratique.cel.internal.language;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A program, or the problems that prevented one. */
public final class CompileResult {
  private final @Nullable Program program;
  private final List<CompileError> problems;

  CompileResult(Program program) {
    this.program = program;
    this.problems = List.of();
  }

  CompileResult(List<CompileError> problems) {
    this.program = null;
    this.problems = List.copyOf(problems);
  }

  /** Returns the program; empty exactly when there are problems. */
  public Optional<Program> program() {
    return Optional.ofNullable(program);
  }

  public List<CompileError> problems() {
    return problems;
  }

  /** Returns the program of an expression that is known to be right. */
  public Program orElseThrow() {
    if (program == null) {
      throw new IllegalArgumentException(problems.toString());
    }
    return program;
  }
}
