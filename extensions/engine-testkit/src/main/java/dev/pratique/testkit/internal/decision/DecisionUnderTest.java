package dev.pratique.testkit.internal.decision;

import dev.pratique.Decision;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A decision under test: fails an assertion on it, and says why its rules did what they did.
 *
 * @param failure makes the error for a message, with the description that the test gave
 */
public record DecisionUnderTest(Decision decision, Function<String, AssertionError> failure) {
  /** Fails with "Expected RESOURCE WISH" and the details, which are only worked out then. */
  public void require(boolean holds, String wish, Supplier<String> details) {
    if (!holds) {
      throw failure.apply(
          "Expected " + Descriptions.subject(decision.request()) + " " + wish + details.get());
    }
  }

  public String why(List<Rule> rules) {
    String own = Descriptions.explain(decision, rules::contains);
    // A failed mutation ends the evaluation, so the cause may lie in another rule.
    return own.isEmpty() ? whyAll() : Descriptions.section("Why:", own);
  }

  public String why(Predicate<RuleResult> wanted) {
    return why(decision.results().stream().filter(wanted).map(RuleResult::rule).toList());
  }

  public String whyAll() {
    return Descriptions.section("Why:", Descriptions.explain(decision, rule -> true));
  }

  String whyOfType(Rule.Type... types) {
    return Descriptions.section(
        "Why:", Descriptions.explain(decision, rule -> List.of(types).contains(rule.type())));
  }
}
