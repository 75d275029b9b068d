package dev.pratique.spring;

import dev.pratique.kubernetes.PolicyWatcher;
import dev.pratique.micrometer.PolicyMetrics;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.TreeSet;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Meters and health, which Actuator picks up if it is there. A policy that is refused leaves the
 * application up: the others are still enforced, and a webhook that is down would block the
 * cluster.
 */
@Configuration(proxyBeanMethods = false)
class ActuatorConfiguration {
  private static final String BOOT_3_HEALTH =
      "org.springframework.boot.actuate.health.HealthIndicator";

  @Bean
  @ConditionalOnMissingBean
  PolicyMetrics pratiqueMetrics() {
    return new PolicyMetrics();
  }

  @Bean
  MeterBinder pratiqueGauges(PolicyWatcher policies) {
    return registry -> {
      Gauge.builder("pratique.policies", () -> countInForce(policies))
          .description("Policies in force")
          .register(registry);
      Gauge.builder("pratique.policies.refused", () -> policies.refused().size())
          .description("Documents that do not compile")
          .register(registry);
    };
  }

  private static int countInForce(PolicyWatcher policies) {
    return policies.isLoaded() ? policies.current().policies().size() : 0;
  }

  private static String status(PolicyWatcher policies) {
    return policies.isLoaded() ? "UP" : "OUT_OF_SERVICE";
  }

  private static Map<String, Object> details(PolicyWatcher policies) {
    return Map.of(
        "policies", countInForce(policies), "refused", new TreeSet<>(policies.refused().keySet()));
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = BOOT_3_HEALTH)
  static class Boot3Health {
    @Bean
    HealthIndicator pratiqueHealthIndicator(PolicyWatcher policies) {
      return () -> Health.status(status(policies)).withDetails(details(policies)).build();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
  @ConditionalOnMissingClass(BOOT_3_HEALTH)
  static class Boot4Health {
    @Bean
    org.springframework.boot.health.contributor.HealthIndicator pratiqueHealthIndicator(
        PolicyWatcher policies) {
      return () ->
          org.springframework.boot.health.contributor.Health.status(status(policies))
              .withDetails(details(policies))
              .build();
    }
  }
}
