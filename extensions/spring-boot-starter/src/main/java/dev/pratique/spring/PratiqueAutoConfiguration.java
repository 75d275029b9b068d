package dev.pratique.spring;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Import;

/** Sets up the engine, its policies and the webhook once {@code pratique.policies} is set. */
@AutoConfiguration
@ConditionalOnProperty("pratique.policies")
@EnableConfigurationProperties(PratiqueProperties.class)
@Import({
  ClusterConfiguration.class,
  EngineConfiguration.class,
  PolicyConfiguration.class,
  WebhookConfiguration.class,
  ActuatorConfiguration.class
})
public final class PratiqueAutoConfiguration {
  PratiqueAutoConfiguration() {}
}
