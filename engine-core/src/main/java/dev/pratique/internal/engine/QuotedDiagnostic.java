package dev.pratique.internal.engine;

import dev.pratique.Diagnostic;
import dev.pratique.Manifest;
import dev.pratique.Position;
import dev.pratique.internal.document.WrittenText;
import java.util.Optional;

/** A diagnostic with the line that it points into. */
record QuotedDiagnostic(
    Diagnostic problem, Optional<String> sourceLine, Optional<String> policy, Optional<String> rule)
    implements Diagnostic {
  static Diagnostic of(Diagnostic problem, Manifest policy) {
    return new QuotedDiagnostic(problem, lineOf(problem, policy), problem.policy(), problem.rule());
  }

  static Diagnostic ofResource(Diagnostic problem, Manifest resource) {
    return new QuotedDiagnostic(
        problem, lineOf(problem, resource), Optional.empty(), Optional.empty());
  }

  private static Optional<String> lineOf(Diagnostic problem, Manifest document) {
    return WrittenText.line(document, problem.position().line());
  }

  @Override
  public String code() {
    return problem.code();
  }

  @Override
  public boolean isError() {
    return problem.isError();
  }

  @Override
  public Position position() {
    return problem.position();
  }

  @Override
  public String message() {
    return problem.message();
  }

  @Override
  public Optional<String> clusterRefusal() {
    return problem.clusterRefusal();
  }

  @Override
  public String help() {
    return problem.help();
  }

  @Override
  public String toString() {
    return problem.toString();
  }
}
