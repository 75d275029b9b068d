package dev.pratique.internal.classic.condition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.classic.jmespath.JmesPath;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds what makes conditions hold, so that one more violation is one more culprit and mending one
 * adds none. A count stands for what it counts, and a boolean for the operands that decide it.
 */
public final class Culprits {
  /** A part of a condition, and the values that it read, the most telling first. */
  public record Culprit(String condition, List<JsonNode> values) {}

  private static final int MOST_PER_COUNT = 5_000;

  private final Scope scope;
  private final List<Culprit> found = new ArrayList<>();

  Culprits(Scope scope) {
    this.scope = scope;
  }

  List<Culprit> found() {
    return found;
  }

  void add(String place, JsonNode... values) {
    scope.environment().budget().spend(1);
    found.add(new Culprit(place, List.of(values)));
  }

  /** Takes a condition that holds, and the texts that its key and its value were written as. */
  void add(String place, Evidence held, String key, String value, TemplateCompiler templates) {
    int before = found.size();
    held.keysAtFault(scope.environment().budget()).forEach(each -> add(place, each, held.key()));
    if (held.key().isBoolean() || held.key().isNumber()) {
      Part left = parse(key, templates);
      Part right = parse(value, templates);
      int tie =
          held.operator() == Operator.GREATER_THAN_OR_EQUALS
              ? 1
              : held.operator() == Operator.LESS_THAN_OR_EQUALS ? -1 : 0;
      addCompared(place, left, held.key(), right, held.value(), tie);
    }
    if (found.size() == before) {
      add(place, held.key(), held.value());
    }
  }

  /** {@code tie} is 1 if equal sides count as the left being larger, and -1 if as the right. */
  private void addCompared(
      String place, @Nullable Part left, JsonNode a, @Nullable Part right, JsonNode b, int tie) {
    if (a.isBoolean()) {
      if (left != null) {
        addDeciding(place, left);
      }
      if (right != null && b.isBoolean()) {
        addDeciding(place + " value", right);
      }
      return;
    }
    JsonNode onLeft = left == null ? null : left.counted();
    JsonNode onRight = right == null ? null : right.counted();
    if (onLeft == null && onRight == null) {
      return;
    }
    long difference = a.asLong() - b.asLong();
    boolean isLeftLarger = difference > 0 || (difference == 0 && tie > 0);
    long excess = Math.abs(difference) + (tie == (isLeftLarger ? 1 : -1) ? 1 : 0);
    JsonNode larger = isLeftLarger ? onLeft : onRight;
    // Unless none is allowed, no particular element is at fault.
    if (larger != null && (onLeft == null || onRight == null) && larger.size() == excess) {
      larger.forEach(element -> add(place, element));
    } else {
      for (int i = 0; i < Math.min(excess, MOST_PER_COUNT); i++) {
        add(place);
      }
    }
  }

  private void addDeciding(String place, Part part) {
    int before = found.size();
    if (part.node instanceof JmesPath.Not not) {
      addDeciding(place, part.inner(not.operand()));
    } else if (part.node instanceof JmesPath.Or or) {
      addOperands(place, part, or.operands(), true);
    } else if (part.node instanceof JmesPath.And and) {
      addOperands(place, part, and.operands(), false);
    } else if (part.node instanceof JmesPath.Comparison comparison) {
      Part left = part.inner(comparison.left());
      Part right = part.inner(comparison.right());
      int tie =
          switch (comparison.relation()) {
            case AT_LEAST, LESS -> 1;
            case AT_MOST, GREATER -> -1;
            default -> 0;
          };
      addCompared(place, left, left.value(), right, right.value(), tie);
    } else if (part.isCallOf("contains", 2)) {
      JsonNode list = part.argument(0);
      JsonNode wanted = part.argument(1);
      for (JsonNode element : list.isArray() ? list : Json.array()) {
        if (Json.equal(element, wanted)) {
          add(place, element);
        }
      }
    } else if (!(part.node instanceof JmesPath.Literal)) {
      JsonNode value = part.value();
      if (value.isArray()) {
        value.forEach(element -> add(place, element));
      }
    }
    if (found.size() == before && !(part.node instanceof JmesPath.Literal)) {
      add(place);
    }
  }

  /** The true operands of {@code ||} and the false ones of {@code &&} decide, or else all do. */
  private void addOperands(String place, Part whole, List<JmesPath> operands, boolean decisive) {
    List<Boolean> decides =
        operands.stream()
            .map(each -> whole.inner(new JmesPath.Not(each)).value().asBoolean() != decisive)
            .toList();
    boolean allDecide = !decides.contains(true);
    for (int i = 0; i < operands.size(); i++) {
      if (allDecide || decides.get(i)) {
        addDeciding(place + "." + i, whole.inner(operands.get(i)));
      }
    }
  }

  /** Returns null unless the text is a single variable. */
  private @Nullable Part parse(String text, TemplateCompiler templates) {
    scope.environment().budget().spend(text.length());
    if (!(TemplateSyntax.parse(text, templates.limits())
        instanceof TemplateSyntax.Variable whole)) {
      return null;
    }
    List<String> holes = new ArrayList<>();
    for (TemplateSyntax.Variable nested : whole.query().variables()) {
      JsonNode value = templates.expressions().compile(nested.query().source()).search(scope);
      holes.add(value.isContainerNode() ? JsonText.write(value) : value.asText());
    }
    Source source = new Source(templates, scope, holes, text.length());
    return whole
        .query()
        .tree(templates.limits())
        .map(tree -> Part.of(source, List.of(), tree))
        .orElse(null);
  }

  private record Source(TemplateCompiler templates, Scope scope, List<String> holes, int length) {}

  /** A node of an expression, which reads what the earlier {@code stages} of its pipe give. */
  private record Part(Source source, List<JmesPath> stages, JmesPath node) {
    static Part of(Source source, List<JmesPath> stages, JmesPath node) {
      if (!(node instanceof JmesPath.Pipe pipe)) {
        return new Part(source, stages, node);
      }
      List<JmesPath> before = new ArrayList<>(stages);
      before.addAll(pipe.stages());
      JmesPath last = before.remove(before.size() - 1);
      return of(source, before, last);
    }

    Part inner(JmesPath child) {
      return of(source, stages, child);
    }

    boolean isCallOf(String function, int arguments) {
      return node instanceof JmesPath.FunctionCall call
          && call.name().equals(function)
          && call.arguments().size() == arguments;
    }

    JsonNode argument(int index) {
      return inner(((JmesPath.FunctionCall) node).arguments().get(index)).value();
    }

    /** Returns the list or map whose length this is, or else null. */
    @Nullable JsonNode counted() {
      if (node instanceof JmesPath.Or or) {
        return inner(or.operands().get(0)).counted();
      }
      JsonNode argument = isCallOf("length", 1) ? argument(0) : NullNode.getInstance();
      return argument.isContainerNode() ? argument : null;
    }

    JsonNode value() {
      source.scope.environment().budget().spend(source.length);
      List<JmesPath> pipe = new ArrayList<>(stages);
      pipe.add(node);
      JmesPath whole = stages.isEmpty() ? node : new JmesPath.Pipe(pipe);
      try {
        return requireNonNullElse(
            source.templates.expressions().compile(whole).find(source.scope, source.holes),
            NullNode.getInstance());
      } catch (EvaluationException e) {
        // The whole expression did not fail, so it never got to this part.
        return NullNode.getInstance();
      }
    }
  }
}
