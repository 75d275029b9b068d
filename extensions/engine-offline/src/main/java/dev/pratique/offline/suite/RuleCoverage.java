package dev.pratique.offline.suite;

import dev.pratique.Incubating;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.offline.internal.text.Descriptions;
import dev.pratique.spi.EvaluationListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which rules were seen to pass, to fail, or never ran; {@code toString()} gives a table.
 *
 * <p>Each status that a rule can give is a case to cover: a validation has a pass and a failure. A
 * rule that mutates, generates or deletes has only a pass, and a {@code deny} without conditions
 * only a failure. A rule with several CEL validations has a failure for each. A copy for Pod
 * controllers counts for the rule it came from, and a rule that is compiled twice counts once. In a
 * suite only a result that has met an expectation counts. Thread-safe.
 */
@Incubating
public final class RuleCoverage implements EvaluationListener {
  private record Key(String file, String kind, String name) {}

  private record Seen(Rule rule, Set<Status> statuses, Set<Integer> failedChecks) {
    Seen(Rule rule) {
      this(rule, ConcurrentHashMap.newKeySet(), ConcurrentHashMap.newKeySet());
    }

    int cases() {
      return statusesOf(rule).size() + Math.max(0, rule.checks().size() - 1);
    }

    /** Returns a text for each case that was not seen. */
    List<String> missing() {
      List<Position> checks = rule.checks();
      List<String> missing = new ArrayList<>();
      for (Status status : statusesOf(rule)) {
        if (status == Status.FAIL && checks.size() > 1) {
          IntStream.range(0, checks.size())
              .filter(i -> !failedChecks.contains(i))
              .forEach(
                  i ->
                      missing.add(
                          "fail of validation "
                              + (i + 1)
                              + " (line "
                              + checks.get(i).line()
                              + ")"));
        } else if (!statuses.contains(status)) {
          missing.add(Descriptions.word(status));
        }
      }
      return missing;
    }
  }

  private final Map<Key, Seen> seen = new ConcurrentHashMap<>();

  private final Set<Key> ran = ConcurrentHashMap.newKeySet();

  private RuleCoverage() {}

  /** Starts to measure these policies. Add it to the options of each evaluation as a listener. */
  public static RuleCoverage of(PolicySet policies) {
    RuleCoverage coverage = empty();
    coverage.include(policies);
    return coverage;
  }

  static RuleCoverage empty() {
    return new RuleCoverage();
  }

  void include(PolicySet policies) {
    for (Policy policy : policies.policies()) {
      policy.rules().forEach(rule -> seen.putIfAbsent(key(rule), new Seen(rule.origin())));
    }
  }

  void noteRun(RuleResult result) {
    ran.add(key(result.rule()));
  }

  void record(RuleResult result) {
    noteRun(result);
    Seen rule = seen.get(key(result.rule()));
    if (rule != null) {
      rule.statuses.add(result.status() == Status.WARN ? Status.FAIL : result.status());
      result.failedCheck().ifPresent(rule.failedChecks::add);
    }
  }

  @Override
  public void onResult(RuleResult result, Duration took) {
    record(result);
  }

  /** Returns the rules that passed at least once, by name. */
  public List<Rule> passed() {
    return rules(statuses -> statuses.contains(Status.PASS));
  }

  /** Returns the rules that failed at least once, by name. */
  public List<Rule> failed() {
    return rules(statuses -> statuses.contains(Status.FAIL));
  }

  /** Returns the rules that no request matched, by name. */
  public List<Rule> neverRan() {
    return sorted().map(Seen::rule).filter(rule -> !ran.contains(key(rule))).toList();
  }

  /** Returns the share of all cases that were seen, from 0 to 100; 0 if there is no rule. */
  public double percent() {
    int cases = cases();
    return cases == 0 ? 0 : 100.0 * covered() / cases;
  }

  /** Returns the sentence that says how far the coverage is from a minimum that it misses. */
  public String shortfall(double minimum) {
    return "Coverage is "
        + percentText()
        + ", below the required "
        + GoNumbers.plain(minimum)
        + "%";
  }

  @Override
  public String toString() {
    List<Seen> all = sorted().toList();
    int width =
        all.stream().mapToInt(rule -> Descriptions.name(rule.rule).length()).max().orElse(0);
    String row = "%-" + Math.max(width, "RULE".length()) + "s  %-23s  %s";
    List<String> lines =
        new ArrayList<>(List.of(String.format(Locale.ROOT, row, "RULE", "SEEN", "MISSING")));
    for (Seen rule : all) {
      lines.add(
          String.format(
                  Locale.ROOT,
                  row,
                  Descriptions.name(rule.rule),
                  seenText(rule),
                  String.join(", ", rule.missing()))
              .stripTrailing());
    }
    lines.add("Coverage: " + covered() + " of " + cases() + " cases (" + percentText() + ")");
    return String.join("\n", lines);
  }

  private String seenText(Seen rule) {
    if (rule.statuses.isEmpty()) {
      return ran.contains(key(rule.rule)) ? "ran unchecked" : "never ran";
    }
    return words(rule.statuses);
  }

  // Rounded down, so that 100% is never shown for less.
  private String percentText() {
    return GoNumbers.plain(Math.floor(percent() * 10) / 10) + "%";
  }

  private int cases() {
    return seen.values().stream().mapToInt(Seen::cases).sum();
  }

  private int covered() {
    return cases() - seen.values().stream().mapToInt(rule -> rule.missing().size()).sum();
  }

  private List<Rule> rules(Predicate<Set<Status>> test) {
    return sorted().filter(rule -> test.test(rule.statuses)).map(Seen::rule).toList();
  }

  private Stream<Seen> sorted() {
    return seen.entrySet().stream()
        .sorted(
            Map.Entry.comparingByKey(
                Comparator.comparing(Key::name).thenComparing(Key::file).thenComparing(Key::kind)))
        .map(Map.Entry::getValue);
  }

  private static String words(Set<Status> statuses) {
    return statuses.stream().sorted().map(Descriptions::word).collect(Collectors.joining(", "));
  }

  private static Key key(Rule rule) {
    return new Key(
        rule.policy().manifest().position().file(),
        rule.policy().kind(),
        Descriptions.name(rule.origin()));
  }

  private static Set<Status> statusesOf(Rule rule) {
    if (rule.type() != Rule.Type.VALIDATE && rule.type() != Rule.Type.VERIFY_IMAGES) {
      return EnumSet.of(Status.PASS);
    }
    return rule.canPass() ? EnumSet.of(Status.PASS, Status.FAIL) : EnumSet.of(Status.FAIL);
  }
}
