package dev.pratique.controller;

import dev.pratique.image.tuf.TufRoots;
import dev.pratique.kubernetes.PolicyWatcher;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;

/** The controller's Prometheus metrics. */
final class Metrics {
  static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Histogram calls =
      Histogram.builder()
          .name("pratique_admission_duration_seconds")
          .help("Webhook calls, and how long they took")
          .labelNames("webhook", "outcome")
          .classicOnly()
          .classicUpperBounds(.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10)
          .withoutExemplars()
          .register(registry);

  Metrics(PolicyWatcher policies, ResultCounts results, BooleanSupplier leading) {
    CounterWithCallback.builder()
        .name("pratique_policy_results_total")
        .help("Results of rules, in admission and in the background")
        .labelNames("policy_kind", "policy_namespace", "policy", "rule", "result")
        .callback(
            samples ->
                results.report(
                    policies.isLoaded() ? policies.current().policies() : List.of(), samples))
        .register(registry);
    Runtime jvm = Runtime.getRuntime();
    gauge(
        "pratique_policies",
        "Policies in force",
        () -> policies.isLoaded() ? policies.current().policies().size() : 0);
    gauge(
        "pratique_policies_refused",
        "Documents that do not compile",
        () -> policies.refused().size());
    gauge(
        "pratique_leader",
        "1 on the replica that does the background work",
        () -> leading.getAsBoolean() ? 1 : 0);
    gauge("pratique_heap_used_bytes", "Heap in use", () -> jvm.totalMemory() - jvm.freeMemory());
  }

  private void gauge(String name, String help, DoubleSupplier value) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .callback(sample -> sample.call(value.getAsDouble()))
        .register(registry);
  }

  void follow(TufRoots tuf) {
    TufMetrics.register(tuf, registry);
  }

  void answered(String webhook, String outcome, long nanos) {
    calls.labelValues(webhook, outcome).observe(nanos / 1e9);
  }

  ByteBuffer scrape() throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, registry.scrape());
    return ByteBuffer.wrap(text.toByteArray());
  }
}
