package dev.pratique.offline.internal.suite;

import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Chooses tests as {@code --test-case-selector} does. Immutable. */
public final class TestSelector {
  public static final TestSelector ALL = new TestSelector(Map.of());

  private static final List<String> KEYS = List.of("policy", "rule", "resource");

  private final Map<String, Wildcard> patterns;

  private TestSelector(Map<String, Wildcard> patterns) {
    this.patterns = patterns;
  }

  /** Reads {@code policy=a*,rule=b,resource=c}, or throws {@link IllegalArgumentException}. */
  public static TestSelector parse(String text) {
    Map<String, Wildcard> patterns = new HashMap<>();
    for (String term : text.isBlank() ? new String[0] : text.split(",", -1)) {
      String[] parts = term.split("=", -1);
      if (parts.length != 2 || !KEYS.contains(parts[0].strip())) {
        throw new IllegalArgumentException(
            "`" + term.strip() + "` is not policy=NAME, rule=NAME or resource=NAME");
      }
      if (patterns.put(parts[0].strip(), Wildcard.of(parts[1].strip())) != null) {
        throw new IllegalArgumentException("`" + parts[0].strip() + "` is given twice");
      }
    }
    return patterns.isEmpty() ? ALL : new TestSelector(Map.copyOf(patterns));
  }

  /** A name that the test leaves open does not rule it out, as in Kyverno. */
  boolean selects(String policy, String rule, String namespace, String resource) {
    return (fits("policy", policy) || fits("policy", policy.substring(policy.indexOf('/') + 1)))
        && fits("rule", rule)
        && (fits("resource", resource) || fits("resource", namespace + "/" + resource));
  }

  public boolean selects(Expectation expectation) {
    return selects(
        expectation.policy(),
        expectation.rule(),
        expectation.resource().namespace(),
        expectation.resource().name());
  }

  public boolean selectsAll() {
    return patterns.values().stream().allMatch(pattern -> pattern.toString().equals("*"));
  }

  private boolean fits(String key, String name) {
    Wildcard pattern = patterns.get(key);
    return pattern == null || name.isEmpty() || pattern.matches(name);
  }
}
