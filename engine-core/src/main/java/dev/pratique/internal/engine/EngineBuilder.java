package dev.pratique.internal.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.pratique.Limits;
import dev.pratique.PolicyEngine;
import dev.pratique.internal.extension.environment.HostSources;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.Authorizer;
import dev.pratique.spi.CallHandler;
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
import java.security.SecureRandom;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link PolicyEngine.Builder}. */
public final class EngineBuilder implements PolicyEngine.Builder {
  private final List<JmesPathFunction> functions = new ArrayList<>();
  private final List<CelFunction> celFunctions = new ArrayList<>();
  private final List<EvaluationListener> listeners = new ArrayList<>();
  private final Map<Class<?>, ExtensionSettings> extensions = new HashMap<>();
  private Limits limits = Limits.defaults();
  private Clock clock = Clock.systemUTC();
  // Seeding one takes longer than a small run, and few policies need it.
  private Supplier<RandomGenerator> random = Suppliers.memoize(SecureRandom::new);
  private Supplier<String> defaultRegistry = Settings.defaults().defaultRegistrySource();
  private KindDiscovery discovery = List::of;
  private @Nullable ResourceSource resources;
  private @Nullable ConfigMapSource configMaps;
  private @Nullable NamespaceSource namespaces;
  private @Nullable CallHandler apiCalls;
  private @Nullable CallHandler serviceCalls;
  private boolean servesNamespaces;
  private @Nullable GlobalContextSource globalContext;
  private @Nullable RoleSource roles;
  private @Nullable Authorizer authorizer;
  private @Nullable HostResolver hostResolver;
  private @Nullable Executor executor;

  @Override
  public EngineBuilder sources(DataSources sources) {
    sources.addTo(this);
    return this;
  }

  @Override
  public EngineBuilder resources(ResourceSource source) {
    resources = requireNonNull(source);
    return this;
  }

  @Override
  public EngineBuilder configMaps(ConfigMapSource source) {
    configMaps = requireNonNull(source);
    return this;
  }

  @Override
  public EngineBuilder namespaces(NamespaceSource source) {
    namespaces = requireNonNull(source);
    return this;
  }

  @Override
  public EngineBuilder apiCalls(CallHandler handler) {
    apiCalls = requireNonNull(handler);
    return this;
  }

  @Override
  public EngineBuilder serviceCalls(CallHandler handler) {
    serviceCalls = requireNonNull(handler);
    return this;
  }

  @Override
  public EngineBuilder serviceCallsFromNamespaces(boolean allowed) {
    servesNamespaces = allowed;
    return this;
  }

  @Override
  public EngineBuilder globalContext(GlobalContextSource source) {
    globalContext = requireNonNull(source);
    return this;
  }

  @Override
  public EngineBuilder discovery(KindDiscovery discovery) {
    this.discovery = requireNonNull(discovery);
    return this;
  }

  @Override
  public EngineBuilder roles(RoleSource source) {
    roles = requireNonNull(source);
    return this;
  }

  @Override
  public EngineBuilder authorizer(Authorizer authorizer) {
    this.authorizer = requireNonNull(authorizer);
    return this;
  }

  @Override
  public EngineBuilder hostResolver(HostResolver resolver) {
    this.hostResolver = requireNonNull(resolver);
    return this;
  }

  @Override
  public EngineBuilder function(JmesPathFunction function) {
    functions.add(requireNonNull(function));
    return this;
  }

  @Override
  public EngineBuilder function(CelFunction function) {
    celFunctions.add(requireNonNull(function));
    return this;
  }

  @Override
  public EngineBuilder extension(ExtensionSettings settings) {
    extensions.put(settings.getClass(), settings);
    return this;
  }

  @Override
  public EngineBuilder executor(Executor executor) {
    this.executor = requireNonNull(executor);
    return this;
  }

  @Override
  public EngineBuilder listener(EvaluationListener listener) {
    listeners.add(requireNonNull(listener));
    return this;
  }

  @Override
  public EngineBuilder clock(Clock clock) {
    this.clock = requireNonNull(clock);
    return this;
  }

  @Override
  public EngineBuilder random(RandomGenerator random) {
    requireNonNull(random);
    this.random = () -> random;
    return this;
  }

  @Override
  public EngineBuilder defaultRegistry(String host) {
    if (host.isBlank()) {
      throw new IllegalArgumentException("the default registry needs a host name");
    }
    return defaultRegistry(() -> host);
  }

  @Override
  public EngineBuilder defaultRegistry(Supplier<String> host) {
    defaultRegistry = requireNonNull(host);
    return this;
  }

  @Override
  public EngineBuilder limits(Limits limits) {
    this.limits = requireNonNull(limits);
    return this;
  }

  @Override
  public PolicyEngine build() {
    HostSources sources =
        new HostSources(
            resources,
            configMaps,
            namespaces,
            apiCalls,
            serviceCalls,
            servesNamespaces,
            globalContext,
            roles,
            authorizer,
            hostResolver);
    return Engine.of(
        new Settings(
            limits,
            clock,
            random,
            defaultRegistry,
            new KindCatalog(discovery),
            sources,
            executor,
            List.copyOf(functions),
            List.copyOf(celFunctions),
            List.copyOf(listeners),
            Map.copyOf(extensions)));
  }
}
