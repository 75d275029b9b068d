package dev.pratique.spring;

import dev.pratique.InvalidInputException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Has Boot print the diagnostics of broken policies in place of a stack trace. */
final class InvalidPoliciesAnalyzer extends AbstractFailureAnalyzer<InvalidInputException> {
  @Override
  protected FailureAnalysis analyze(Throwable failure, InvalidInputException cause) {
    return new FailureAnalysis(
        cause.getMessage(), "Mend these files, or point pratique.policies at others.", cause);
  }
}
