package dev.pratique.internal.classic.condition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.classic.jmespath.ExpressionCompiler;
import dev.pratique.internal.classic.jmespath.JmesPath;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.ArrayList;
import java.util.List;

/**
 * Says why a variable such as {@code {{ hostPID || hostNetwork }}} is true or false. The boolean
 * alone is the same for every violation, so an old one would excuse any other. Its grounds are the
 * operands that decide it, the values that it compares, and what a function was asked about.
 *
 * <p>Only an update that fails needs them, so the parts of the expression are compiled here, one at
 * a time and at the rule's expense, instead of being kept with every condition.
 */
final class BooleanGrounds {
  private final ExpressionCompiler expressions;
  private final Scope scope;
  private final Budget budget;
  private final int length;
  private final List<String> holes = new ArrayList<>();

  private BooleanGrounds(ExpressionCompiler expressions, Scope scope, int length) {
    this.expressions = expressions;
    this.scope = scope;
    this.budget = scope.environment().budget();
    this.length = length;
  }

  /** Takes the text of a key or a value. One that is not a single variable has no grounds. */
  static void add(String text, TemplateCompiler templates, Scope scope, Offences offences) {
    BooleanGrounds grounds = new BooleanGrounds(templates.expressions(), scope, text.length());
    grounds.budget.spend(text.length());
    if (TemplateSyntax.parse(text, templates.limits()) instanceof TemplateSyntax.Variable whole) {
      for (TemplateSyntax.Variable nested : whole.query().variables()) {
        JsonNode value = templates.expressions().compile(nested.query().source()).search(scope);
        grounds.holes.add(value.isContainerNode() ? JsonText.write(value) : value.asText());
      }
      whole.query().tree(templates.limits()).ifPresent(it -> grounds.add(List.of(), it, offences));
    }
  }

  /** The node reads what the earlier {@code stages} of its pipe give. */
  private void add(List<JmesPath> stages, JmesPath node, Offences offences) {
    if (node instanceof JmesPath.Pipe pipe) {
      List<JmesPath> before = new ArrayList<>(stages);
      before.addAll(pipe.stages().subList(0, pipe.stages().size() - 1));
      add(before, pipe.stages().get(pipe.stages().size() - 1), offences);
    } else if (node instanceof JmesPath.Not not) {
      add(stages, not.operand(), offences);
    } else if (node instanceof JmesPath.Or or) {
      addDeciding(stages, or.operands(), true, offences);
    } else if (node instanceof JmesPath.And and) {
      addDeciding(stages, and.operands(), false, offences);
    } else if (node instanceof JmesPath.Comparison comparison) {
      addCompared(stages, comparison, offences);
    } else if (node instanceof JmesPath.FunctionCall call) {
      addArguments(stages, call, offences);
    }
  }

  /** The true operands of {@code ||} and the false ones of {@code &&} decide, or else all do. */
  private void addDeciding(
      List<JmesPath> stages, List<JmesPath> operands, boolean decisive, Offences offences) {
    List<JmesPath> computed =
        operands.stream().filter(each -> !(each instanceof JmesPath.Literal)).toList();
    if (computed.size() == 1) {
      add(stages, computed.get(0), offences);
      return;
    }
    List<Boolean> decides =
        computed.stream()
            .map(each -> valueOf(stages, new JmesPath.Not(each)))
            .map(BooleanNode.valueOf(!decisive)::equals)
            .toList();
    boolean allDecide = !decides.contains(true);
    for (int i = 0; i < computed.size(); i++) {
      if (allDecide || decides.get(i)) {
        Offences atOperand = offences.at(Integer.toString(i));
        atOperand.addValue(BooleanNode.TRUE);
        add(stages, computed.get(i), atOperand.at("because"));
      }
    }
  }

  private void addCompared(
      List<JmesPath> stages, JmesPath.Comparison comparison, Offences offences) {
    JsonNode left = valueOf(stages, comparison.left());
    JsonNode right = valueOf(stages, comparison.right());
    if (left.isBoolean() && right.isBoolean()) {
      add(stages, comparison.left(), offences.at("left"));
      add(stages, comparison.right(), offences.at("right"));
    } else if (left.isNumber() && right.isNumber()) {
      int order = Double.compare(left.doubleValue(), right.doubleValue());
      // At the bound, `>=` is true and `<` false for the same reason as above it.
      boolean boundCountsAsAbove =
          comparison.relation() == JmesPath.Relation.AT_LEAST
              || comparison.relation() == JmesPath.Relation.LESS;
      Operator side =
          order > 0 || (order == 0 && boundCountsAsAbove)
              ? Operator.GREATER_THAN
              : Operator.LESS_THAN;
      ConditionOffences.add(side, new Operand(left), new Operand(right), offences, budget);
    } else if (isPlainText(left) && isPlainText(right)) {
      offences.addValue(Json.array().add(left).add(right));
    }
  }

  private void addArguments(List<JmesPath> stages, JmesPath.FunctionCall call, Offences offences) {
    List<JsonNode> values =
        call.arguments().stream()
            .filter(each -> !(each instanceof JmesPath.Reference))
            .map(each -> valueOf(stages, each))
            .toList();
    values.stream().filter(BooleanGrounds::isPlainText).forEach(offences::addValue);
    if (call.name().equals("contains") && values.size() == 2 && values.get(0).isArray()) {
      budget.spend(values.get(0).size());
      for (JsonNode element : values.get(0)) {
        if (Json.equal(element, values.get(1))) {
          offences.at("found").addValue(element);
        }
      }
    }
  }

  private JsonNode valueOf(List<JmesPath> stages, JmesPath node) {
    budget.spend(length);
    List<JmesPath> pipe = new ArrayList<>(stages);
    pipe.add(node);
    try {
      return requireNonNullElse(
          expressions.compile(stages.isEmpty() ? node : new JmesPath.Pipe(pipe)).find(scope, holes),
          NullNode.getInstance());
    } catch (EvaluationException e) {
      // The whole expression did not fail, so it never got to this part.
      return NullNode.getInstance();
    }
  }

  /** A map or a list that was written as text changes with fields that are not at fault. */
  private static boolean isPlainText(JsonNode value) {
    return value.isTextual() && !value.asText().startsWith("{") && !value.asText().startsWith("[");
  }
}
