package dev.pratique.kubernetes.manual;

import dev.pratique.MalformedReviewException;
import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.AdmissionEndpoint;
import dev.pratique.kubernetes.Cluster;
import dev.pratique.kubernetes.Exclusions;
import dev.pratique.kubernetes.LeaderElection;
import dev.pratique.kubernetes.PolicyWatcher;
import dev.pratique.kubernetes.WebhookRegistration;
import io.fabric8.kubernetes.client.KubernetesClient;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The manual's lines for Spring Boot. They are compiled, not run. */
final class SpringBootSample {
  private SpringBootSample() {}

  @Configuration
  static class Admission {
    private final Exclusions exclusions = Exclusions.forControllerIn("pratique");

    @Bean
    Cluster cluster(KubernetesClient client) {
      return Cluster.open(client);
    }

    @Bean
    PolicyWatcher policies(Cluster cluster) {
      return PolicyWatcher.ofCluster(cluster, PolicyEngine.builder().sources(cluster).build());
    }

    @Bean
    AdmissionEndpoint endpoint(PolicyWatcher policies) {
      return AdmissionEndpoint.builder(policies, exclusions).build();
    }

    @Bean
    LeaderElection election(
        Cluster cluster, PolicyWatcher policies, @Value("${webhook.ca}") String pem) {
      var webhooks =
          WebhookRegistration.atService("pratique", "admission", 443).withCaBundle(() -> pem);
      return LeaderElection.builder(cluster, "pratique")
          .job(() -> webhooks.start(cluster, policies, exclusions))
          .start();
    }
  }

  @RestController
  record Webhooks(AdmissionEndpoint endpoint) {
    @PostMapping(
        path = {"/mutate/**", "/validate/**", "/policies"},
        produces = "application/json")
    byte[] answer(HttpServletRequest call) throws IOException, MalformedReviewException {
      return endpoint
          .answer(call.getServletPath(), call.getParameter("timeout"), call.getInputStream())
          .body();
    }
  }
}
