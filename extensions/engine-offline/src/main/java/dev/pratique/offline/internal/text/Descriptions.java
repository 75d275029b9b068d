package dev.pratique.offline.internal.text;

import dev.pratique.Decision;
import dev.pratique.Explanation;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.offline.internal.resource.ResourceId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The words that reports and failure messages share. */
public final class Descriptions {
  private Descriptions() {}

  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** Returns {@code policy/rule}, or the policy alone for a kind whose rule has no name. */
  public static String name(Rule rule) {
    return rule.policy().qualifiedName() + (rule.name().isEmpty() ? "" : "/" + rule.name());
  }

  public static String subject(Request request) {
    return request.isPayload()
        ? "the payload"
        : new ResourceId(request.apiVersion(), request.kind(), request.namespace(), request.name())
            .toString();
  }

  /** Returns an indented block under a heading and a blank line; nothing if the block is empty. */
  public static String section(String heading, String body) {
    return body.isBlank() ? "" : "\n\n" + heading + "\n" + body.indent(2).stripTrailing();
  }

  /** Returns an error's whole message, which an explanation shortens, and hides for a Secret. */
  public static String error(@Nullable RuleResult result) {
    return result != null && result.status() == Status.ERROR
        ? section("Error:", result.message())
        : "";
  }

  /**
   * Returns why the given rules did what they did, or only their results if that was not recorded.
   */
  public static String explain(Decision decision, Predicate<Rule> wanted) {
    StringBuilder text = new StringBuilder();
    if (decision.explanation().isEmpty()) {
      for (RuleResult result : decision.results()) {
        if (wanted.test(result.rule())) {
          text.append(name(result.rule()))
              .append(": ")
              .append(word(result.status()))
              .append(": ")
              .append(result.message())
              .append('\n');
        }
      }
      return text.toString();
    }
    Map<Rule, List<Explanation.Step>> steps = new LinkedHashMap<>();
    for (Explanation.Step step : decision.explanation().get().steps()) {
      if (wanted.test(step.rule())) {
        steps.computeIfAbsent(step.rule(), rule -> new ArrayList<>()).add(step);
      }
    }
    Set<Rule> telling = mostTelling(decision, steps.keySet());
    steps.forEach(
        (rule, own) -> {
          if (telling.contains(rule)) {
            text.append(name(rule)).append(" (").append(rule.position()).append(")\n");
            own.forEach(
                step ->
                    text.append(
                            String.format(
                                Locale.ROOT, "  %-9s  %s", word(step.kind()), step.text()))
                        .append('\n'));
          }
        });
    return text.toString();
  }

  // Among a rule and its copies for Pod controllers, only the one for this kind is of interest.
  private static Set<Rule> mostTelling(Decision decision, Set<Rule> rules) {
    Set<Rule> telling = new HashSet<>();
    decision.results().forEach(result -> telling.add(result.rule()));
    String kind = decision.request().kind();
    rules.stream()
        .filter(rule -> rule.triggers().stream().anyMatch(trigger -> trigger.kind().equals(kind)))
        .forEach(telling::add);
    Set<Rule> represented =
        telling.stream().filter(rules::contains).map(Rule::origin).collect(Collectors.toSet());
    rules.stream().filter(rule -> represented.add(rule.origin())).forEach(telling::add);
    return telling;
  }

  /** Returns the first few names, and how many more there are. */
  public static String some(Collection<String> names) {
    int shown = 3;
    return String.join(", ", names.stream().limit(shown).toList())
        + (names.size() > shown ? " and " + (names.size() - shown) + " more" : "");
  }
}
