package dev.pratique.cel.internal.policy.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import dev.pratique.Explanation;
import dev.pratique.Limits;
import dev.pratique.cel.internal.language.Culprit;
import dev.pratique.cel.internal.language.Program;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.json.Demand;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An expression of a policy. Its methods throw {@link CelException}, in the run's style. Immutable.
 */
public final class Expression {
  private final String place;
  private final String source;
  private final @Nullable Program program;

  Expression(String place, String source, @Nullable Program program) {
    this.place = place;
    this.source = source;
    this.program = program;
  }

  /** Returns the text as the author wrote it. */
  public String source() {
    return source;
  }

  public Object evaluate(Run run) {
    if (program == null) {
      throw new IllegalStateException("a document with an error is never evaluated");
    }
    try {
      Object value = program.evaluate(run.activation());
      if (run.trace().isOn()) {
        explain(run, " is %v", run.shown(value));
      }
      return value;
    } catch (CelException e) {
      if (run.trace().isOn()) {
        explain(run, " fails: %v", TextNode.valueOf(e.getMessage()));
      }
      throw worded(run, e.getMessage());
    }
  }

  public boolean test(Run run) {
    Object value = evaluate(run);
    if (value instanceof Boolean holds) {
      return holds;
    }
    throw wrongType(run, value, "bool");
  }

  /** Returns the fields of {@code object} that make this condition false: the first, or all. */
  public List<Culprit> culprits(Run run, boolean findsAll) {
    return program == null
        ? List.of()
        : run.replaying(() -> program.culprits(run.activation(), run.object(), findsAll));
  }

  /** See {@link Program#demand}. */
  public @Nullable Demand demand(Map<String, List<String>> inputs, Limits limits) {
    return program == null ? null : program.demand(inputs, limits);
  }

  /** Returns how explanations name the expression, such as {@code validations/0}. */
  public String place() {
    return place;
  }

  /** Returns the text that the expression gives; empty for null. */
  public String text(Run run) {
    Object value = evaluate(run);
    if (value instanceof String text) {
      return text;
    }
    if (value instanceof NullNode) {
      return "";
    }
    throw wrongType(run, value, "string");
  }

  public JsonNode json(Run run) {
    return Values.toJson(evaluate(run), run.budget());
  }

  private CelException wrongType(Run run, Object value, String wanted) {
    return worded(
        run, "type conversion error from '" + Values.typeName(value) + "' to '" + wanted + "'");
  }

  private CelException worded(Run run, String problem) {
    return new CelException(
        run.style() == MessageStyle.KYVERNO
            ? problem
            : "expression '" + source + "' resulted in error: " + problem);
  }

  // The source is the author's, not the resource's, so it belongs in the sentence.
  private void explain(Run run, String ending, JsonNode value) {
    String oneLine = CharMatcher.whitespace().trimAndCollapseFrom(source, ' ').replace("%v", "% v");
    run.trace().step(Explanation.Kind.CONDITION, place + ": `" + oneLine + "`" + ending, value);
  }
}
