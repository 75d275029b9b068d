package dev.pratique.cel.internal.policy.run;

import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.CompileError;
import dev.pratique.cel.internal.language.CompileResult;
import dev.pratique.cel.internal.language.Program;
import dev.pratique.cel.internal.language.References;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.NamedExpression;
import dev.pratique.internal.document.Code;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Compiles the expressions of one policy, and reports their problems in its file. Immutable. */
public final class ExpressionCompiler {
  private static final Set<String> HTTP_CALLS =
      Set.of("http.get", "http.post", "http.client", "jwks.fetch");

  private final CelEnvironment environment;
  private final UnaryOperator<String> rewrite;
  private final boolean refusesHttp;

  public ExpressionCompiler(CelEnvironment environment) {
    this(environment, UnaryOperator.identity(), false);
  }

  private ExpressionCompiler(
      CelEnvironment environment, UnaryOperator<String> rewrite, boolean refusesHttp) {
    this.environment = environment;
    this.rewrite = rewrite;
    this.refusesHttp = refusesHttp;
  }

  /** Returns a compiler that rewrites each text first. The rewriting must keep every offset. */
  public ExpressionCompiler rewriting(UnaryOperator<String> other) {
    return new ExpressionCompiler(environment, other, refusesHttp);
  }

  /** Returns a compiler that knows further names. */
  public ExpressionCompiler extending(UnaryOperator<CelEnvironment> names) {
    return new ExpressionCompiler(names.apply(environment), rewrite, refusesHttp);
  }

  /**
   * Returns a compiler for Kubernetes' match conditions, which are tested before the Namespace is
   * fetched.
   */
  public ExpressionCompiler withoutNamespace() {
    return extending(names -> names.withConstant("namespaceObject", "dyn", Values.NULL));
  }

  /** Returns a compiler for a namespaced policy that may make no HTTP calls. */
  public ExpressionCompiler refusingHttp() {
    return new ExpressionCompiler(environment, rewrite, true);
  }

  /** Returns a compiler that knows these {@code variables}, each of which sees those before it. */
  public ExpressionCompiler withVariables(List<NamedExpression> variables) {
    ExpressionCompiler known = this;
    for (NamedExpression variable : variables) {
      Program program = known.program(variable.expression());
      known =
          known.extending(
              names ->
                  program == null
                      ? names.withBrokenVariable(variable.name())
                      : names.withVariable(variable.name(), program));
    }
    return known;
  }

  /** Compiles an expression whose result must have one of the types, if any is given. */
  public Expression compile(CelText text, String... resultTypes) {
    return new Expression(text.label(), text.text(), program(text, resultTypes));
  }

  private @Nullable Program program(CelText text, String... resultTypes) {
    if (text.text().isBlank()) {
      return null;
    }
    if (refusesHttp) {
      refuseHttp(text);
    }
    CompileResult compiled = environment.compile(rewrite.apply(text.text()), resultTypes);
    for (CompileError problem : compiled.problems()) {
      text.errorAt(
          problem.offset(),
          Code.INVALID_EXPRESSION,
          "invalid CEL expression: " + problem.message(),
          problem.message().startsWith("undeclared reference")
              ? "check the spelling; a variable is read as `variables.NAME`, after its definition"
              : "correct the expression");
    }
    return compiled.program().orElse(null);
  }

  private static void refuseHttp(CelText text) {
    for (References.Reference reference : References.free(text.text())) {
      List<String> path = reference.path();
      if (HTTP_CALLS.contains(String.join(".", path).toLowerCase(Locale.ROOT))) {
        text.errorAt(
            reference.offset(),
            Code.OUTSIDE_NAMESPACE,
            "http.* is not allowed in namespaced policies; set --allowHTTPInNamespacedPolicies to enable",
            "use a cluster-wide policy, or have the host allow such calls");
      }
    }
  }
}
