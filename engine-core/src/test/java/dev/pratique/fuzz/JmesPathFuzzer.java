package dev.pratique.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.internal.classic.jmespath.Expression;
import dev.pratique.internal.classic.jmespath.ExpressionCompiler;
import dev.pratique.internal.classic.jmespath.InvalidExpressionException;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;

/** Compiles and evaluates an expression in both dialects. */
public final class JmesPathFuzzer {
  private static final ExpressionCompiler COMPILER = new ExpressionCompiler(Sandbox.SETTINGS);

  private JmesPathFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    try {
      Expression expression = COMPILER.compile(text);
      evaluate(
          () -> GoText.json(expression.search(Sandbox.DATA, Environment.of(Sandbox.SETTINGS))));
    } catch (InvalidExpressionException e) {
      checkOffset(e, text);
    }
    try {
      var expression = COMPILER.compileCommunity(text);
      Scope scope = Scope.empty(Environment.of(Sandbox.SETTINGS)).with("v", Sandbox.DATA);
      evaluate(() -> GoText.json(expression.search(Sandbox.DATA, scope)));
    } catch (InvalidExpressionException e) {
      checkOffset(e, text);
    }
  }

  private static void evaluate(Runnable search) {
    try {
      search.run();
    } catch (EvaluationException | AbortException e) {
      if (e.getMessage().isEmpty()) {
        throw new AssertionError("an error has no message", e);
      }
    }
  }

  private static void checkOffset(InvalidExpressionException e, String text) {
    if (e.offset() < 0 || e.offset() > text.length()) {
      throw new AssertionError("offset " + e.offset() + " lies outside the text", e);
    }
  }
}
