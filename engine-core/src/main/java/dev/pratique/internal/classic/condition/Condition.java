package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.Operation;
import dev.pratique.internal.classic.model.ConditionSpec;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.classic.provenance.Derivation;
import dev.pratique.internal.classic.provenance.Provenance;
import dev.pratique.internal.classic.variable.MissingKeyException;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One comparison of a key with a value. Immutable. */
final class Condition {
  /** The key or the value: a template, or what it always gives. */
  private record Side(
      String name, Template template, @Nullable Operand constant, JsonNode written) {
    static Side compile(Field field, TemplateCompiler templates) {
      Template template = templates.compile(field);
      JsonNode constant = template.constant();
      return new Side(
          field.key(),
          template,
          constant == null ? null : Operand.constant(constant),
          field.json());
    }

    Derivation trace(JsonNode actual, Provenance provenance) {
      return constant == null ? provenance.ofTemplate(written, actual) : Derivation.given(actual);
    }

    Operand orEmptyText(Scope scope) {
      try {
        return in(scope);
      } catch (MissingKeyException e) {
        return new Operand(TextNode.valueOf(""));
      }
    }

    Operand in(Scope scope) {
      if (constant != null) {
        return constant;
      }
      try {
        JsonNode rendered = template.render(scope);
        scope.environment().budget().spend(weight(rendered));
        return new Operand(rendered);
      } catch (EvaluationException e) {
        throw MissingKeyException.reworded(
            "failed to substitute variables in condition " + name + ": " + e.getMessage(), e);
      }
    }
  }

  /** Returns the steps of one pass over a value. The operators charge for a list's own elements. */
  private static long weight(JsonNode value) {
    if (!value.isContainerNode()) {
      return value instanceof TextNode text ? text.textValue().length() / 16 : 0;
    }
    long steps = value.isArray() ? value.size() / 16 : value.size();
    for (JsonNode child : value) {
      steps += weight(child) + (child.isArray() ? child.size() : 0);
    }
    return steps;
  }

  /** Policies ask for the operation so often that the answers are worth knowing in advance. */
  private static final Set<String> OPERATION_IDIOMS =
      Set.of(
          "{{request.operation}}",
          "{{ request.operation }}",
          "{{request.operation || 'BACKGROUND'}}",
          "{{ request.operation || 'BACKGROUND' }}");

  final Message message;
  private final String place;
  private final Side key;
  private final Operator operator;
  private final Side value;
  private final @Nullable Map<Operation, Evidence> byOperation;
  private final TemplateCompiler templates;

  Condition(ConditionSpec condition, String place, TemplateCompiler templates) {
    this.message = Message.compile(condition.message(), templates);
    this.place = place;
    this.templates = templates;
    this.key = Side.compile(condition.key(), templates);
    this.operator = condition.operator();
    this.value = Side.compile(condition.value(), templates);
    this.byOperation = answersByOperation();
  }

  private @Nullable Map<Operation, Evidence> answersByOperation() {
    if (key.constant != null
        || value.constant == null
        || !OPERATION_IDIOMS.contains(key.written.asText())) {
      return null;
    }
    Budget budget = Budget.of(templates.limits());
    Map<Operation, Evidence> holding = new EnumMap<>(Operation.class);
    try {
      for (Operation operation : Operation.values()) {
        Operand name = new Operand(TextNode.valueOf(operation.name()));
        if (Operators.holds(operator, name, value.constant, budget)) {
          holding.put(operation, new Evidence(name.json, operator, value.constant.json));
        }
      }
    } catch (AbortException e) {
      return null;
    }
    return holding;
  }

  /** Returns whether the condition would hold if a side that reads a missing key were empty. */
  boolean holdsForEmptyText(Scope scope) {
    return Operators.holds(
        operator, key.orEmptyText(scope), value.orEmptyText(scope), scope.environment().budget());
  }

  /** Returns what makes the condition hold; nothing if it does not. */
  List<Culprit> culprits(Scope scope) {
    Budget budget = scope.environment().budget();
    Operand left;
    Operand right;
    try {
      left = key.in(scope);
      right = value.in(scope);
      if (!Operators.holds(operator, left, right, budget)) {
        return List.of();
      }
    } catch (EvaluationException e) {
      // An earlier condition of `any` has settled the block, and this one may hide a violation.
      return List.of(Culprit.of(place + " unchecked"));
    }
    Provenance provenance = new Provenance(templates, scope);
    List<Culprit> found =
        new OperatorCulprits(place, budget)
            .find(operator, key.trace(left.json, provenance), value.trace(right.json, provenance));
    return found.isEmpty() ? List.of(Culprit.of(place)) : found;
  }

  /** Returns what was compared if the condition holds, or else null. */
  @Nullable Evidence check(Scope scope) {
    Operation operation = byOperation == null ? null : scope.plainOperation();
    if (byOperation != null && operation != null && !scope.environment().trace().isOn()) {
      return byOperation.get(operation);
    }
    Operand left = key.in(scope);
    Operand right = value.in(scope);
    Environment environment = scope.environment();
    boolean holds = Operators.holds(operator, left, right, environment.budget());
    if (environment.trace().isOn()) {
      String sentence = place + ": %v " + operator + " %v is " + holds;
      environment.trace().step(Explanation.Kind.CONDITION, sentence, left.json, right.json);
    }
    return holds ? new Evidence(left.json, operator, right.json) : null;
  }
}
