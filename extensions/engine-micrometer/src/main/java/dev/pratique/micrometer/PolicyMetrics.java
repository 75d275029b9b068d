package dev.pratique.micrometer;

import dev.pratique.Decision;
import dev.pratique.Incubating;
import dev.pratique.RuleResult;
import dev.pratique.spi.EvaluationListener;
import io.micrometer.core.instrument.Meter.MeterProvider;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Times an engine's work. Give it to the engine as a listener, and bind it to a registry.
 *
 * <p>{@code pratique.decisions} has the tags {@code operation} and {@code allowed}; {@code
 * pratique.rules} has {@code policy}, {@code rule} and {@code status}. No tag comes from a
 * resource, so its sender cannot add time series. Thread-safe.
 */
@Incubating
public final class PolicyMetrics implements EvaluationListener, MeterBinder {
  private record Timers(MeterProvider<Timer> decisions, MeterProvider<Timer> rules) {}

  private final List<Timers> bound = new CopyOnWriteArrayList<>();

  /** Creates meters that record nothing until they are bound. */
  public PolicyMetrics() {}

  @Override
  public void bindTo(MeterRegistry registry) {
    bound.add(
        new Timers(
            Timer.builder("pratique.decisions")
                .description("Evaluations of a request against a policy set")
                .withRegistry(registry),
            Timer.builder("pratique.rules")
                .description("Results of rules that matched a request")
                .withRegistry(registry)));
  }

  @Override
  public void onResult(RuleResult result, Duration took) {
    for (Timers timers : bound) {
      timers
          .rules
          .withTags(
              "policy", result.policy().qualifiedName(),
              "rule", result.rule().name(),
              "status", result.status().name().toLowerCase(Locale.ROOT))
          .record(took);
    }
  }

  @Override
  public void onDecision(Decision decision, Duration took) {
    for (Timers timers : bound) {
      timers
          .decisions
          .withTags(
              "operation", decision.request().operation().name(),
              "allowed", Boolean.toString(decision.allowed()))
          .record(took);
    }
  }
}
