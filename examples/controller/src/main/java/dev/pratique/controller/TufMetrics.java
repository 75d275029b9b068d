package dev.pratique.controller;

import dev.pratique.image.tuf.TufRoots;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Instant;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Says whether the trusted roots are being refreshed, and how long they last if they are not. */
final class TufMetrics {
  private TufMetrics() {}

  static void register(TufRoots tuf, PrometheusRegistry registry) {
    gauge(
            "pratique_tuf_refresh_failing",
            "1 if the last refresh from a TUF repository failed",
            tuf,
            status -> status.failure().isPresent() ? 1.0 : 0.0,
            Math::max)
        .register(registry);
    gauge(
            "pratique_tuf_expiry_timestamp_seconds",
            "Until when the last good root of a TUF repository serves; 0 if there was none",
            tuf,
            status -> (double) status.expiry().orElse(Instant.EPOCH).getEpochSecond(),
            Math::min)
        .register(registry);
  }

  /** Policies may follow one mirror from several initial roots, and then the worst one shows. */
  private static GaugeWithCallback.Builder gauge(
      String name,
      String help,
      TufRoots tuf,
      Function<TufRoots.Status, Double> value,
      BinaryOperator<Double> worse) {
    return GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .labelNames("mirror")
        .callback(
            sample ->
                tuf.status().stream()
                    .collect(Collectors.toMap(TufRoots.Status::mirror, value, worse))
                    .forEach((mirror, worst) -> sample.call(worst, mirror)));
  }
}
