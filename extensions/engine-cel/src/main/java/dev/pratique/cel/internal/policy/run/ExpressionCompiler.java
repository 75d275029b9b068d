package dev.pratique.cel.internal.policy.run;

import com.google.common.base.CharMatcher;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.CompileError;
import dev.pratique.cel.internal.language.CompileResult;
import dev.pratique.cel.internal.language.Program;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Compiles the expressions of one policy, and reports their problems in its file. Immutable. */
public final class ExpressionCompiler {
  private static final CharMatcher IN_NAME =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.inRange('0', '9'))
          .or(CharMatcher.is('_'));

  private final CelEnvironment environment;
  private final UnaryOperator<String> rewrite;

  public ExpressionCompiler(CelEnvironment environment) {
    this(environment, UnaryOperator.identity());
  }

  private ExpressionCompiler(CelEnvironment environment, UnaryOperator<String> rewrite) {
    this.environment = environment;
    this.rewrite = rewrite;
  }

  /** Returns a compiler that rewrites each text first. The rewriting must keep every offset. */
  public ExpressionCompiler rewriting(UnaryOperator<String> other) {
    return new ExpressionCompiler(environment, other);
  }

  /**
   * Returns a compiler that knows a list of {@code variables}, each of which sees those before it.
   */
  public ExpressionCompiler withVariables(Field variables) {
    ExpressionCompiler known = this;
    Set<String> names = new HashSet<>();
    for (Field variable : variables.elements()) {
      Field name = variable.get("name");
      if (!names.add(name.text())) {
        name.error(
            Code.DUPLICATE_NAME,
            "there is another variable named `" + name.text() + "`",
            "rename one of them");
      } else if (!IN_NAME.matchesAllOf(name.text())) {
        name.warning(
            Code.NOT_PORTABLE,
            "`" + name.text() + "` is no CEL identifier",
            "use letters, digits and `_`");
      }
      Program program = known.program(variable.get("expression"));
      known =
          new ExpressionCompiler(
              program == null
                  ? known.environment.withBrokenVariable(name.text())
                  : known.environment.withVariable(name.text(), program),
              rewrite);
    }
    return known;
  }

  /** Compiles a field whose result must have one of the types, if any is given. */
  public Expression compile(Field text, String... resultTypes) {
    return new Expression(place(text), text.text(), program(text, resultTypes));
  }

  private @Nullable Program program(Field text, String... resultTypes) {
    if (text.text().isBlank()) {
      // The schema check has reported a value of the wrong type.
      if (text.json().isTextual() || !text.isPresent()) {
        (text.isPresent() ? text : text.parent())
            .error(
                Code.MISSING_FIELD,
                "`" + text.key() + "` holds no expression",
                "write a CEL expression");
      }
      return null;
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

  /** Returns a name such as {@code validations/0}, or {@code validations/0/messageExpression}. */
  private static String place(Field text) {
    Field holder = text.parent();
    // The expression of a mutation lies one level below its entry.
    Field owner = holder.parent().parent().key().equals("mutations") ? holder.parent() : holder;
    String name = owner.get("name").text();
    return owner.parent().key()
        + "/"
        + (name.isEmpty() ? owner.key() : name)
        + (text.key().equals("expression") ? "" : "/" + text.key());
  }
}
