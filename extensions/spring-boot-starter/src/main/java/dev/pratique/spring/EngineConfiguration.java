package dev.pratique.spring;

import dev.pratique.Limits;
import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.Cluster;
import dev.pratique.kubernetes.LiveConfiguration;
import dev.pratique.source.HttpCalls;
import dev.pratique.spi.Authorizer;
import dev.pratique.spi.CelFunction;
import dev.pratique.spi.ConfigMapSource;
import dev.pratique.spi.DataSources;
import dev.pratique.spi.EvaluationListener;
import dev.pratique.spi.ExtensionSettings;
import dev.pratique.spi.GlobalContextSource;
import dev.pratique.spi.HostResolver;
import dev.pratique.spi.JmesPathFunction;
import dev.pratique.spi.KindDiscovery;
import dev.pratique.spi.NamespaceSource;
import dev.pratique.spi.ResourceSource;
import dev.pratique.spi.RoleSource;
import java.util.Comparator;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Builds the engine from the application's beans. */
@Configuration(proxyBeanMethods = false)
class EngineConfiguration implements DisposableBean {
  // Not a bean, since an Executor bean would switch off Boot's own.
  private final ExecutorService lookups =
      Executors.newCachedThreadPool(new CustomizableThreadFactory("pratique-lookup-"));

  @Bean
  @ConditionalOnMissingBean
  PolicyEngine pratiqueEngine(PratiqueProperties properties, BeanFactory beans) {
    PolicyEngine.Builder engine = PolicyEngine.builder().executor(lookups);
    if (!properties.allowedUrls().isEmpty()) {
      HttpCalls.Builder calls = HttpCalls.builder();
      properties.allowedUrls().forEach(calls::allow);
      engine.serviceCalls(calls.build());
    }
    // A later source replaces an earlier one, so the application's own come after the cluster.
    beans
        .getBeanProvider(DataSources.class)
        .orderedStream()
        .sorted(Comparator.comparing(sources -> !(sources instanceof Cluster)))
        .forEach(engine::sources);
    beans.getBeanProvider(ResourceSource.class).ifAvailable(engine::resources);
    beans.getBeanProvider(ConfigMapSource.class).ifAvailable(engine::configMaps);
    beans.getBeanProvider(NamespaceSource.class).ifAvailable(engine::namespaces);
    beans.getBeanProvider(GlobalContextSource.class).ifAvailable(engine::globalContext);
    beans.getBeanProvider(KindDiscovery.class).ifAvailable(engine::discovery);
    beans.getBeanProvider(RoleSource.class).ifAvailable(engine::roles);
    beans.getBeanProvider(Authorizer.class).ifAvailable(engine::authorizer);
    beans.getBeanProvider(HostResolver.class).ifAvailable(engine::hostResolver);
    beans
        .getBeanProvider(LiveConfiguration.class)
        .ifAvailable(live -> engine.defaultRegistry(live::defaultRegistry));
    beans.getBeanProvider(Limits.class).ifAvailable(engine::limits);
    beans.getBeanProvider(JmesPathFunction.class).orderedStream().forEach(engine::function);
    beans.getBeanProvider(CelFunction.class).orderedStream().forEach(engine::function);
    beans.getBeanProvider(ExtensionSettings.class).orderedStream().forEach(engine::extension);
    beans.getBeanProvider(EvaluationListener.class).orderedStream().forEach(engine::listener);
    beans
        .getBeanProvider(PolicyEngineCustomizer.class)
        .orderedStream()
        .forEach(customizer -> customizer.customize(engine));
    return engine.build();
  }

  @Override
  public void destroy() {
    lookups.shutdownNow();
  }
}
