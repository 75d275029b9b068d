package dev.pratique.spring;

import dev.pratique.kubernetes.AdmissionEndpoint;
import dev.pratique.kubernetes.Exclusions;
import dev.pratique.kubernetes.LiveConfiguration;
import dev.pratique.kubernetes.PolicyWatcher;
import dev.pratique.kubernetes.Reconcilers;
import io.micrometer.observation.ObservationPredicate;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.server.observation.ServerRequestObservationContext;

/** Serves admission requests. */
@Configuration(proxyBeanMethods = false)
class WebhookConfiguration {
  private static final String SERVLET = "pratique";
  private static final Path NAMESPACE_OF_POD =
      Path.of("/var/run/secrets/kubernetes.io/serviceaccount/namespace");

  static String ownNamespace(PratiqueProperties properties) {
    if (properties.namespace() != null) {
      return properties.namespace();
    }
    try {
      return Files.exists(NAMESPACE_OF_POD)
          ? Files.readString(NAMESPACE_OF_POD).strip()
          : "pratique";
    } catch (IOException e) {
      throw new UncheckedIOException("set pratique.namespace, since the Pod's cannot be read", e);
    }
  }

  @Bean
  @ConditionalOnMissingBean
  Exclusions pratiqueExclusions(
      PratiqueProperties properties, ObjectProvider<LiveConfiguration> configuration) {
    Exclusions fixed =
        Exclusions.forControllerIn(ownNamespace(properties))
            .withNamespaces(properties.excludedNamespaces());
    return configuration.stream().findFirst().map(fixed::following).orElse(fixed);
  }

  @Bean
  @ConditionalOnMissingBean
  AdmissionEndpoint pratiqueEndpoint(
      PratiqueProperties properties,
      PolicyWatcher policies,
      Exclusions exclusions,
      ObjectProvider<Reconcilers> reconcilers) {
    AdmissionEndpoint.Builder endpoint =
        AdmissionEndpoint.builder(policies, exclusions)
            .maxConcurrentRequests(properties.webhook().maxConcurrentRequests())
            .maxBodySize(Math.toIntExact(properties.webhook().maxBodySize().toBytes()));
    reconcilers.ifAvailable(endpoint::reconcilers);
    return endpoint.build();
  }

  @Bean
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  @ConditionalOnProperty(name = "pratique.webhook.enabled", matchIfMissing = true)
  ServletRegistrationBean<AdmissionServlet> pratiqueServlet(
      PratiqueProperties properties,
      AdmissionEndpoint endpoint,
      ObjectProvider<ObservationRegistry> observations) {
    String root = properties.webhook().path();
    ServletRegistrationBean<AdmissionServlet> servlet =
        new ServletRegistrationBean<>(
            new AdmissionServlet(
                endpoint, root, observations.getIfUnique(() -> ObservationRegistry.NOOP)),
            root + "/mutate/*",
            root + "/validate/*");
    // An application may have a /policies of its own, and only a cluster's policies are checked.
    if (properties.policies().equals(PratiqueProperties.CLUSTER)) {
      servlet.addUrlMappings(root + "/policies");
    }
    servlet.setName(SERVLET);
    servlet.setLoadOnStartup(1);
    return servlet;
  }

  /** A registered path holds a secret, which Boot's own observation would put into traces. */
  @Bean
  ObservationPredicate pratiqueObservesItsOwnCalls() {
    return (name, context) ->
        !(context instanceof ServerRequestObservationContext call
            && call.getCarrier() != null
            && SERVLET.equals(call.getCarrier().getHttpServletMapping().getServletName()));
  }

  /** Stops an application that would start and then answer none of the API server's calls. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  @ConditionalOnProperty(name = "pratique.webhook.enabled", matchIfMissing = true)
  static class WithoutServlets {
    WithoutServlets() {
      throw new IllegalStateException(
          "the webhook needs spring.main.web-application-type=servlet; to serve the AdmissionEndpoint bean yourself, set pratique.webhook.enabled=false");
    }
  }
}
