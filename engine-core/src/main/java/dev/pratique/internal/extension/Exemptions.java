package dev.pratique.internal.extension;

import static java.util.Objects.requireNonNullElse;

import dev.pratique.Explanation;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The exceptions that cover one request.
 *
 * @param lifting those that lift the whole rule
 * @param partial those that lift a part of it
 */
public record Exemptions<E extends Exemption>(List<E> lifting, List<E> partial) {
  /**
   * Asks each of a rule's exceptions whether it covers the request. An {@link EvaluationException}
   * from one of them counts only if no other lifts the rule.
   *
   * @param lifts whether an exception that covers the request lifts the whole rule
   */
  public static <E extends Exemption> Exemptions<E> covering(
      RuleContext context, List<E> attached, Predicate<E> covers, Predicate<E> lifts) {
    Exemptions<E> found = new Exemptions<>(new ArrayList<>(), new ArrayList<>());
    Trace trace = context.environment().trace();
    EvaluationException failure = null;
    for (E exemption : attached) {
      String effect;
      try {
        if (!covers.test(exemption)) {
          effect = " does not cover the request";
        } else if (lifts.test(exemption)) {
          found.lifting.add(exemption);
          effect = " lifts the rule";
        } else {
          found.partial.add(exemption);
          effect = " lifts a part of the rule";
        }
      } catch (EvaluationException e) {
        failure = requireNonNullElse(failure, e);
        effect = " cannot be evaluated";
      }
      if (trace.isOn()) {
        trace.step(Explanation.Kind.EXCEPTION, "exception " + exemption.name() + effect);
      }
    }
    if (failure != null && found.lifting.isEmpty()) {
      throw failure;
    }
    return found;
  }
}
