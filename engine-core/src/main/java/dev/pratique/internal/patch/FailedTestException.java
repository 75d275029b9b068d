package dev.pratique.internal.patch;

import dev.pratique.internal.value.budget.EvaluationException;

/** A {@code test} operation of a JSON Patch found another value. */
public final class FailedTestException extends EvaluationException {
  private static final long serialVersionUID = 1;

  FailedTestException(String path) {
    super("testing value " + path + " failed: test failed");
  }
}
