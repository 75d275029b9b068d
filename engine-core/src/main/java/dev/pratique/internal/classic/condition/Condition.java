package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.Operation;
import dev.pratique.internal.classic.model.ConditionSpec;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.classic.offence.Offences;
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
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One comparison of a key with a value. Immutable. */
final class Condition {
  /** The key or the value: a template, or what it always gives. */
  private record Side(String name, Template template, @Nullable Operand constant, String text) {
    static Side compile(Field field, TemplateCompiler templates) {
      Template template = templates.compile(field);
      JsonNode constant = template.constant();
      return new Side(
          field.key(),
          template,
          constant == null ? null : Operand.constant(constant),
          field.text());
    }

    void addGrounds(Operand operand, TemplateCompiler templates, Scope scope, Offences offences) {
      if (constant == null && operand.json.isBoolean()) {
        BooleanGrounds.add(text, templates, scope, offences.at(name));
      }
    }

    /** Where none is allowed and one is too many, each thing that is counted is at fault. */
    void addCounted(
        Operand operand,
        Predicate<Operand> holdsFor,
        TemplateCompiler templates,
        Scope scope,
        Offences offences) {
      if (constant == null
          && operand.json.isNumber()
          && holdsFor.test(new Operand(IntNode.valueOf(1)))
          && !holdsFor.test(new Operand(IntNode.valueOf(0)))) {
        BooleanGrounds.addCounted(text, templates, scope, offences.at(name));
      }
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
      Set.of("{{request.operation}}", "{{request.operation||'BACKGROUND'}}");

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
    this.byOperation = answersByOperation(Budget.of(templates.limits()));
  }

  private @Nullable Map<Operation, Evidence> answersByOperation(Budget budget) {
    if (key.constant != null
        || value.constant == null
        || !OPERATION_IDIOMS.contains(key.text.replace(" ", ""))) {
      return null;
    }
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

  /** Adds what makes the condition hold, if it does. */
  void addOffences(Scope scope, Offences all) {
    Offences offences = all.at(place);
    Budget budget = scope.environment().budget();
    try {
      Operand left = key.in(scope);
      Operand right = value.in(scope);
      if (Operators.holds(operator, left, right, budget)) {
        offences.noteWhetherReadsObject(key.text + value.text);
        ConditionOffences.add(operator, left, right, offences, budget);
        key.addGrounds(left, templates, scope, offences);
        value.addGrounds(right, templates, scope, offences);
        key.addCounted(
            left,
            count -> Operators.holds(operator, count, right, budget),
            templates,
            scope,
            offences);
        value.addCounted(
            right,
            count -> Operators.holds(operator, left, count, budget),
            templates,
            scope,
            offences);
      }
    } catch (EvaluationException e) {
      // An earlier condition of `any` has settled the block, and this one may hide another offence.
      offences.at("unchecked").addValue(BooleanNode.TRUE);
    }
  }

  /** Adds the culprits of the condition, if it holds. */
  void addCulprits(Scope scope, Culprits culprits) {
    try {
      Evidence held = check(scope);
      if (held != null) {
        culprits.add(place, held, key.text, value.text, templates);
      }
    } catch (EvaluationException e) {
      // An earlier condition of `any` has settled the block, and this one may hide a violation.
      culprits.add(place + " unchecked");
    }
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
