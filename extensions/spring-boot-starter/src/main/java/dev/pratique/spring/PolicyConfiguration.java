package dev.pratique.spring;

import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.Cluster;
import dev.pratique.kubernetes.PolicyWatcher;
import java.io.FileNotFoundException;
import java.nio.file.Path;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.ResourceUtils;

/**
 * Loads the policies while the application starts. It does not start without them, so it is never
 * ready while it would admit what they forbid.
 */
@Configuration(proxyBeanMethods = false)
class PolicyConfiguration {
  @Bean
  @ConditionalOnMissingBean
  PolicyWatcher pratiquePolicies(
      PratiqueProperties properties, PolicyEngine engine, ObjectProvider<Cluster> cluster)
      throws FileNotFoundException {
    String source = properties.policies();
    PolicyWatcher policies =
        source.equals(PratiqueProperties.CLUSTER)
            ? PolicyWatcher.ofCluster(cluster.getObject(), engine, properties.exceptionNamespaces())
            : ofFiles(source, engine);
    if (!policies.awaitLoaded(properties.startupTimeout())) {
      policies.close();
      throw new IllegalStateException(
          "the policies of `"
              + source
              + "` were not loaded within pratique.startup-timeout; the log above says why");
    }
    return policies;
  }

  private static PolicyWatcher ofFiles(String source, PolicyEngine engine)
      throws FileNotFoundException {
    if (source.isBlank()) {
      throw new IllegalArgumentException(
          "pratique.policies is empty; give `classpath:FOLDER`, a folder or `cluster`");
    }
    if (source.startsWith(ResourceUtils.CLASSPATH_URL_PREFIX)) {
      Manifests files =
          Manifests.classpath(source.substring(ResourceUtils.CLASSPATH_URL_PREFIX.length()));
      PolicyWatcher fixed = PolicyWatcher.of(files, engine);
      if (fixed.current().policies().isEmpty()) {
        throw new IllegalArgumentException("there is no policy in " + source);
      }
      return fixed;
    }
    Path folder = ResourceUtils.getFile(source).toPath();
    // The watcher would wait for broken files to be mended; at the start it is better to say so.
    engine.compile(Manifests.of(folder)).orElseThrow();
    return PolicyWatcher.ofFolder(folder, engine);
  }
}
