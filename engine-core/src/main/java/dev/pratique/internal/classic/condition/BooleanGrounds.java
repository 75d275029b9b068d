package dev.pratique.internal.classic.condition;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.internal.classic.jmespath.ExpressionCompiler;
import dev.pratique.internal.classic.jmespath.JmesPath;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.variable.QuerySyntax;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Says why a variable such as {@code {{ hostPID || hostNetwork }}} is true or false. The boolean
 * alone is the same for every violation, so an old one would excuse any other. Its grounds are the
 * operands that decide it, the values that it compares, and what a function was asked about. A
 * context variable has the grounds of its expression, and a count that has to be zero those of the
 * things that it counts.
 *
 * <p>Only an update that fails needs them, so the parts of the expression are compiled here, one at
 * a time and at the rule's expense, instead of being kept with every condition.
 */
final class BooleanGrounds {
  /** What differs between an update and the creation that the stored object is judged as. */
  private static final List<String> ABOUT_THE_REQUEST =
      List.of(
          "request.operation",
          "request.oldObject",
          "request.userInfo",
          "request.roles",
          "request.clusterRoles",
          "serviceAccountName",
          "serviceAccountNamespace");

  private final TemplateCompiler templates;
  private final ExpressionCompiler expressions;
  private final Scope scope;
  private final Budget budget;
  private final int length;
  private final List<String> holes = new ArrayList<>();

  private BooleanGrounds(TemplateCompiler templates, Scope scope, int length) {
    this.templates = templates;
    this.expressions = templates.expressions();
    this.scope = scope;
    this.budget = scope.environment().budget();
    this.length = length;
    budget.spend(length);
  }

  /** Takes the text of a key or a value. One that is not a single variable has no grounds. */
  static void add(String text, TemplateCompiler templates, Scope scope, Offences offences) {
    BooleanGrounds grounds = new BooleanGrounds(templates, scope, text.length());
    grounds.variable(text).ifPresent(it -> grounds.add(List.of(), it, offences));
  }

  /** Takes the text of a key or a value that is a number, and adds the things that it counts. */
  static void addCounted(String text, TemplateCompiler templates, Scope scope, Offences offences) {
    BooleanGrounds grounds = new BooleanGrounds(templates, scope, text.length());
    grounds.variable(text).ifPresent(it -> grounds.addCounted(List.of(), it, offences));
  }

  private Optional<JmesPath> variable(String text) {
    return TemplateSyntax.parse(text, templates.limits()) instanceof TemplateSyntax.Variable whole
        ? tree(whole.query())
        : Optional.empty();
  }

  private Optional<JmesPath> tree(QuerySyntax query) {
    for (TemplateSyntax.Variable nested : query.variables()) {
      JsonNode value = expressions.compile(nested.query().source()).search(scope);
      holes.add(value.isContainerNode() ? JsonText.write(value) : value.asText());
    }
    return query.tree(templates.limits());
  }

  /** What to do with an expression that reads what the earlier stages of its pipe give. */
  private interface Visit {
    void to(BooleanGrounds grounds, List<JmesPath> stages, JmesPath node);
  }

  /**
   * Visits what gives a node its value, if it is a pipe, {@code @} or the name of a context
   * variable. Returns whether it is one of these.
   */
  private boolean follow(List<JmesPath> stages, JmesPath node, Visit visit) {
    if (node instanceof JmesPath.Pipe || (node instanceof JmesPath.Current && !stages.isEmpty())) {
      List<JmesPath> all = new ArrayList<>(stages);
      all.addAll(node instanceof JmesPath.Pipe pipe ? pipe.stages() : List.of());
      visit.to(this, all.subList(0, all.size() - 1), all.get(all.size() - 1));
      return true;
    }
    Scope.Defined defined =
        stages.isEmpty() && node instanceof JmesPath.Key key ? scope.definition(key.name()) : null;
    String text = defined == null ? null : defined.expression();
    if (defined == null || text == null || ABOUT_THE_REQUEST.stream().anyMatch(text::contains)) {
      return false;
    }
    BooleanGrounds inner = new BooleanGrounds(templates, defined.scope(), text.length());
    Optional<JmesPath> tree;
    try {
      tree = inner.tree(QuerySyntax.parse(text, templates.limits()));
    } catch (EvaluationException e) {
      // The entry has its default, or is a text with several variables.
      return false;
    }
    tree.ifPresent(it -> visit.to(inner, List.of(), it));
    return tree.isPresent();
  }

  private void addCounted(List<JmesPath> stages, JmesPath node, Offences offences) {
    if (follow(stages, node, (grounds, before, it) -> grounds.addCounted(before, it, offences))) {
      return;
    }
    List<JmesPath> terms = List.of();
    if (node instanceof JmesPath.FunctionCall call
        && call.arguments().size() == 1
        && call.name().equals("length")) {
      addElements(stages, call.arguments().get(0), element -> true, offences.at("counted"));
    } else if (node instanceof JmesPath.FunctionCall call
        && List.of("add", "sum").contains(call.name())) {
      terms = call.arguments();
    } else if (node instanceof JmesPath.SelectList list) {
      terms = list.elements();
    } else if (node instanceof JmesPath.Or or) {
      terms = or.operands().subList(0, 1);
    }
    terms.forEach(term -> addCounted(stages, term, offences));
  }

  /** Adds the place of each element of a list that is at fault. */
  private void addElements(
      List<JmesPath> stages, JmesPath list, Predicate<JsonNode> isAtFault, Offences offences) {
    JsonNode elements = valueOf(stages, list);
    if (!elements.isArray()) {
      return;
    }
    List<JsonNode> culprits = new ArrayList<>();
    elements.forEach(culprits::add);
    budget.spend(culprits.size());
    culprits.removeIf(isAtFault.negate());
    if (culprits.stream().allMatch(ValuePlaces::hasIdentity)) {
      ValuePlaces.add(culprits, scope, offences);
    } else {
      addOwners(stages, list, isAtFault, offences);
    }
  }

  /** A boolean or a number is known by the element that a projection took it from. */
  private void addOwners(
      List<JmesPath> stages, JmesPath list, Predicate<JsonNode> isAtFault, Offences offences) {
    if (follow(
        stages,
        list,
        (grounds, before, it) -> grounds.addOwners(before, it, isAtFault, offences))) {
      return;
    }
    if (list instanceof JmesPath.Or or) {
      addOwners(stages, or.operands().get(0), isAtFault, offences);
      return;
    }
    JmesPath pairs = withOwners(list);
    if (pairs != null) {
      List<JsonNode> owners = new ArrayList<>();
      for (JsonNode pair : valueOf(stages, pairs)) {
        if (pair.hasNonNull(1) && isAtFault.test(pair.get(1))) {
          owners.add(pair.get(0));
        }
      }
      ValuePlaces.add(owners, scope, offences);
    }
  }

  /** Makes {@code a[].[@, b]} of {@code a[].b}; null of what is no projection. */
  private static @Nullable JmesPath withOwners(JmesPath node) {
    if (node instanceof JmesPath.Path path) {
      List<JmesPath> steps = new ArrayList<>(path.steps());
      JmesPath last = withOwners(steps.remove(steps.size() - 1));
      if (last == null) {
        return null;
      }
      steps.add(last);
      return new JmesPath.Path(steps);
    } else if (node instanceof JmesPath.ListProjection it) {
      return new JmesPath.ListProjection(it.source(), withOwner(it.each()));
    } else if (node instanceof JmesPath.FlattenProjection it) {
      return new JmesPath.FlattenProjection(it.source(), withOwner(it.each()));
    } else if (node instanceof JmesPath.FilterProjection it) {
      return new JmesPath.FilterProjection(it.source(), it.condition(), withOwner(it.each()));
    }
    return null;
  }

  private static JmesPath withOwner(JmesPath each) {
    return new JmesPath.SelectList(List.of(new JmesPath.Current(), each));
  }

  /** The node reads what the earlier {@code stages} of its pipe give. */
  private void add(List<JmesPath> stages, JmesPath node, Offences offences) {
    // A name that holds no boolean only counts as set or not, whatever it was computed from.
    boolean isOpaque =
        (node instanceof JmesPath.Key || node instanceof JmesPath.Current)
            && !valueOf(stages, node).isBoolean();
    if (isOpaque
        || follow(stages, node, (grounds, before, it) -> grounds.add(before, it, offences))) {
      return;
    }
    if (node instanceof JmesPath.Not not) {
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
      // Where the bound lies between none and one, each thing that is counted is at fault.
      if (side == Operator.GREATER_THAN && right.doubleValue() == (boundCountsAsAbove ? 1 : 0)) {
        addCounted(stages, comparison.left(), offences);
      }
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
      addElements(
          stages,
          call.arguments().get(0),
          element -> Json.equal(element, values.get(1)),
          offences.at("holder"));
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
