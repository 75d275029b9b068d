package dev.pratique.controller;

import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.spi.EvaluationListener;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;

/**
 * Counts results by policy and rule. Tenants can write any number of rules, so only so many get
 * series of their own, and the rest are counted together. Thread-safe.
 */
final class ResultCounts implements EvaluationListener {
  private static final Status[] STATUSES = Status.values();

  private record Series(String kind, String namespace, String policy, String rule) {
    static final Series OTHER = new Series("", "", "(other)", "");

    static Series of(Rule rule) {
      Policy policy = rule.policy();
      return new Series(
          policy.kind(), policy.namespace().orElse(""), policy.name(), rule.origin().name());
    }
  }

  private final int mostRules;

  // Apart, so that namespaced policies cannot use up the series of the cluster's.
  private final Map<Series, AtomicLongArray> clusterWide = new ConcurrentHashMap<>();
  private final Map<Series, AtomicLongArray> namespaced = new ConcurrentHashMap<>();
  private final AtomicLongArray other = new AtomicLongArray(STATUSES.length);

  /** Takes how many cluster-wide rules are told apart, and as many namespaced ones. */
  ResultCounts(int mostRules) {
    this.mostRules = mostRules;
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // The counts never leave the process by their index.
  public void onResult(RuleResult result, Duration took) {
    Series series = Series.of(result.rule());
    Map<Series, AtomicLongArray> known = series.namespace().isEmpty() ? clusterWide : namespaced;
    AtomicLongArray counts = known.get(series);
    if (counts == null) {
      counts =
          known.size() < mostRules
              ? known.computeIfAbsent(series, any -> new AtomicLongArray(STATUSES.length))
              : other;
    }
    counts.incrementAndGet(result.status().ordinal());
  }

  /** Reports the counts, and frees the series of rules that are no longer among the policies. */
  void report(List<Policy> policies, CounterWithCallback.Callback samples) {
    Set<Series> current =
        policies.stream()
            .flatMap(it -> it.rules().stream())
            .map(Series::of)
            .collect(Collectors.toSet());
    for (Map<Series, AtomicLongArray> known : List.of(clusterWide, namespaced)) {
      known.keySet().retainAll(current);
      known.forEach((series, counts) -> report(series, counts, samples));
    }
    report(Series.OTHER, other, samples);
  }

  private static void report(
      Series series, AtomicLongArray counts, CounterWithCallback.Callback samples) {
    for (int i = 0; i < STATUSES.length; i++) {
      if (counts.get(i) > 0) {
        String result = STATUSES[i].name().toLowerCase(Locale.ROOT);
        samples.call(
            (double) counts.get(i),
            series.kind(),
            series.namespace(),
            series.policy(),
            series.rule(),
            result);
      }
    }
  }
}
