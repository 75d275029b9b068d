package dev.pratique.spring;

import static java.util.Objects.requireNonNull;

import dev.pratique.kubernetes.Cluster;
import dev.pratique.kubernetes.Exclusions;
import dev.pratique.kubernetes.LiveConfiguration;
import dev.pratique.kubernetes.PolicyWatcher;
import dev.pratique.kubernetes.Reconcilers;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** All that needs fabric8. This class is loaded only if the cluster is used. */
@Configuration(proxyBeanMethods = false)
@Conditional(Conditions.UsesCluster.class)
class ClusterConfiguration implements DisposableBean {
  // Not a bean, so that it cannot get in the way of the application's own client.
  private @Nullable KubernetesClient ownClient;

  @Bean
  @ConditionalOnMissingBean
  Cluster pratiqueCluster(PratiqueProperties properties, ObjectProvider<KubernetesClient> clients) {
    Path kubeconfig = properties.cluster().kubeconfig();
    KubernetesClient client = kubeconfig == null ? clients.getIfAvailable() : null;
    if (client == null) {
      client = newClient(kubeconfig);
      ownClient = client;
    }
    return Cluster.open(client);
  }

  @Bean
  @ConditionalOnMissingBean
  @ConditionalOnProperty("pratique.cluster.config-map")
  LiveConfiguration pratiqueLiveConfiguration(PratiqueProperties properties, Cluster cluster) {
    String name = requireNonNull(properties.cluster().configMap());
    LiveConfiguration configuration =
        LiveConfiguration.watch(cluster, WebhookConfiguration.ownNamespace(properties), name);
    if (!configuration.awaitLoaded(properties.startupTimeout())) {
      configuration.close();
      throw new IllegalStateException(
          "the ConfigMap `"
              + name
              + "` was not read within pratique.startup-timeout; the log above says why");
    }
    return configuration;
  }

  @Bean
  @ConditionalOnMissingBean
  @Conditional(Conditions.Registers.class)
  Reconcilers pratiqueReconcilers(Cluster cluster, PolicyWatcher policies, Exclusions exclusions) {
    return Reconcilers.builder(cluster, policies, exclusions).build();
  }

  @Bean
  @Conditional(Conditions.Registers.class)
  Candidacy pratiqueCandidacy(
      PratiqueProperties properties,
      Cluster cluster,
      PolicyWatcher policies,
      Exclusions exclusions,
      Reconcilers reconcilers,
      Environment environment) {
    Candidacy.checkReachable(
        properties, environment.getProperty("server.servlet.context-path", ""));
    return new Candidacy(properties, cluster, policies, exclusions, reconcilers);
  }

  private static KubernetesClient newClient(@Nullable Path kubeconfig) {
    if (kubeconfig != null && !Files.isRegularFile(kubeconfig)) {
      throw new IllegalArgumentException(
          "pratique.cluster.kubeconfig: there is no file " + kubeconfig);
    }
    Config config =
        kubeconfig == null
            ? Config.autoConfigure(null)
            : Config.fromKubeconfig(kubeconfig.toFile());
    // Over HTTP/2 the JDK buffers up to 16 MiB of each reply that has not been read yet.
    config.setHttp2Disable(true);
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  @Override
  public void destroy() {
    if (ownClient != null) {
      ownClient.close();
    }
  }
}
