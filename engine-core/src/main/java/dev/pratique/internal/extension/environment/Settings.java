package dev.pratique.internal.extension.environment;

import dev.pratique.Limits;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.CelFunction;
import dev.pratique.spi.EvaluationListener;
import dev.pratique.spi.ExtensionSettings;
import dev.pratique.spi.JmesPathFunction;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What the host gave the engine's builder. */
public record Settings(
    Limits limits,
    Clock clock,
    Supplier<RandomGenerator> random,
    Supplier<String> defaultRegistrySource,
    KindCatalog kinds,
    HostSources sources,
    @Nullable Executor executor,
    List<JmesPathFunction> functions,
    List<CelFunction> celFunctions,
    List<EvaluationListener> listeners,
    Map<Class<?>, ExtensionSettings> extensions) {

  /** Returns the settings of an engine that was given nothing. */
  public static Settings defaults() {
    return new Settings(
        Limits.defaults(),
        Clock.systemUTC(),
        SecureRandom::new,
        () -> "docker.io",
        new KindCatalog(List::of),
        new HostSources(null, null, null, null, null, false, null, null, null, null),
        null,
        List.of(),
        List.of(),
        List.of(),
        Map.of());
  }

  public String defaultRegistry() {
    return defaultRegistrySource.get();
  }

  /** Returns whether namespaced policies may call services. */
  public boolean allowsServiceCallsFromNamespaces() {
    return sources.servesNamespaces();
  }

  public <T extends ExtensionSettings> Optional<T> extension(Class<T> type) {
    return extensions.values().stream().filter(type::isInstance).map(type::cast).findFirst();
  }
}
