package dev.pratique.convert.internal.query;

import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.model.ConditionBlock;
import dev.pratique.internal.classic.model.ConditionSpec;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Translates conditions, in the order that decides which errors count. */
public final class Conditions {
  private Conditions() {}

  public static Cel holds(ConditionBlock block, Scope scope) {
    return holds(block, scope, condition -> holds(condition, scope));
  }

  /** Translates the preconditions of a validating loop, which pass over a missing key. */
  public static Cel holdsOnOptionalFields(ConditionBlock block, Scope scope) {
    return holds(
        block,
        scope,
        condition -> {
          Value key = Templates.of(condition.key(), scope);
          Value value = Templates.of(condition.value(), scope);

          // A missing key is an error only if the condition would hold for an empty text.
          if (key.cel().mayFail()
              && compare(condition, Value.of(""), value, scope).equals(Cel.FALSE)) {
            key = lenient(condition.key(), scope);
          }
          return compare(condition, key, value, scope);
        });
  }

  /** Translates the conditions of an exception, which do not hold if they read a missing key. */
  public static Cel holdsOrFalse(ConditionBlock block, Scope scope) {
    return holds(
        block,
        scope,
        condition -> {
          Value value = lenient(condition.value(), scope);
          return value
              .isSet()
              .and(compare(condition, lenient(condition.key(), scope), value, scope));
        });
  }

  private static Value lenient(Field side, Scope scope) {
    return TemplateSyntax.parse(side.text(), scope.draft().limits())
            instanceof TemplateSyntax.Variable variable
        ? UnconvertibleException.within(side, () -> Queries.of(variable, scope, false))
        : Templates.of(side, scope);
  }

  private static Cel holds(
      ConditionBlock block, Scope scope, Function<ConditionSpec, Cel> translation) {
    if (block.hasEmptyAny() && !scope.view().controllers().isEmpty()) {
      throw UnconvertibleException.at(
          block.source().get("any"),
          "an empty `any` never holds for a Pod, and is ignored for its controllers",
          "remove it");
    }
    Cel all = fold(block.all(), translation, Cel.TRUE, Cel::andThen);
    Cel any =
        block.any().map(list -> fold(list, translation, Cel.FALSE, Cel::orElse)).orElse(Cel.TRUE);
    // `all` is evaluated whatever `any` gave.
    return any.mayFail() ? any.andThen(all) : all.mayFail() ? all.andThen(any) : any.and(all);
  }

  private static Cel fold(
      List<ConditionSpec> list,
      Function<ConditionSpec, Cel> translation,
      Cel last,
      BinaryOperator<Cel> operator) {
    Cel result = last;
    for (int i = list.size() - 1; i >= 0; i--) {
      result = operator.apply(translation.apply(list.get(i)), result);
    }
    return result;
  }

  public static Cel holds(ConditionSpec condition, Scope scope) {
    // What the policy's operations settle need not be asked again.
    if (condition.key().text().contains("request.operation")) {
      Set<Cel> answers =
          scope.view().operations().stream()
              .map(each -> plain(condition, scope.during(each)))
              .collect(Collectors.toSet());
      if (answers.equals(Set.of(Cel.TRUE)) || answers.equals(Set.of(Cel.FALSE))) {
        return answers.iterator().next();
      }
    }
    return plain(condition, scope);
  }

  private static Cel plain(ConditionSpec condition, Scope scope) {
    return compare(
        condition,
        Templates.of(condition.key(), scope),
        Templates.of(condition.value(), scope),
        scope);
  }

  private static Cel compare(ConditionSpec condition, Value key, Value value, Scope scope) {
    Operands.note(key, value);
    Operator operator = condition.operator();
    BiFunction<Value, Value, Cel> test =
        switch (operator) {
          case EQUALS -> (left, right) -> Comparisons.equal(left, right, false);
          case NOT_EQUALS -> (left, right) -> Comparisons.equal(left, right, true).not();
          case ANY_IN, ALL_IN, ANY_NOT_IN, ALL_NOT_IN, IN, NOT_IN ->
              new Membership(operator, scope.draft())::holds;
          case GREATER_THAN -> (left, right) -> Comparisons.ordered(left, ">", right);
          case GREATER_THAN_OR_EQUALS -> (left, right) -> Comparisons.ordered(left, ">=", right);
          case LESS_THAN -> (left, right) -> Comparisons.ordered(left, "<", right);
          case LESS_THAN_OR_EQUALS -> (left, right) -> Comparisons.ordered(left, "<=", right);
          case DURATION_GREATER_THAN -> (left, right) -> Comparisons.durations(left, ">", right);
          case DURATION_GREATER_THAN_OR_EQUALS ->
              (left, right) -> Comparisons.durations(left, ">=", right);
          case DURATION_LESS_THAN -> (left, right) -> Comparisons.durations(left, "<", right);
          case DURATION_LESS_THAN_OR_EQUALS ->
              (left, right) -> Comparisons.durations(left, "<=", right);
        };
    Cel withoutValue = Cel.of(operator == Operator.NOT_EQUALS);
    return UnconvertibleException.within(
        condition.source(),
        () ->
            key.test(
                left -> value.test(right -> test.apply(left, right), withoutValue), Cel.FALSE));
  }
}
