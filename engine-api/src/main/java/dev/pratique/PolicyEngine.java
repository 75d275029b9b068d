package dev.pratique;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.provider.Provider;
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
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * Compiles policies, and holds what they need while they run: data sources, a clock and limits.
 *
 * <pre>{@code
 * PolicySet policies = PolicyEngine.create().compile(Manifests.of(folder)).orElseThrow();
 * Decision decision = policies.evaluate(Request.create(pod));
 * }</pre>
 *
 * <p>An engine is thread-safe. It starts no thread and opens no socket, so there is nothing to
 * close.
 */
public interface PolicyEngine {
  /** Returns an engine with no data sources and the default limits. */
  static PolicyEngine create() {
    return builder().build();
  }

  /** Returns a builder with no data sources and the default limits. */
  static Builder builder() {
    return Provider.get().newEngineBuilder();
  }

  /**
   * Compiles the policies, exceptions and bindings in the given manifests. Bad input never throws:
   * it becomes diagnostics, and the rest still compiles.
   */
  Compilation compile(Manifests... sources);

  /**
   * Returns a linter that also knows the kinds of these CustomResourceDefinitions. Other documents
   * among them are passed over.
   *
   * @throws InvalidInputException if a document cannot be read
   */
  @Incubating
  Linter linter(Manifests... definitions);

  /** Returns an empty store, for policies that change while requests are served. */
  PolicyStore newStore();

  /** Returns the limits that this engine keeps. */
  Limits limits();

  /** Returns whether documents of a kind are among those that {@link #compile} takes. */
  @Incubating
  boolean compiles(String group, String kind);

  /** Returns the warning that a cluster with Kyverno gives for a kind that it has deprecated. */
  @Incubating
  Optional<String> deprecation(String group, String kind);

  /**
   * Evaluates a JMESPath expression in Kyverno's dialect, with this engine's functions.
   *
   * @throws IllegalArgumentException if the expression is malformed or fails on this input
   */
  JsonNode query(String expression, JsonNode input);

  /**
   * Configures an engine. A rule that needs a source which was not given is an {@link Status#ERROR}
   * that names the source. A later call replaces an earlier one, unless the method says otherwise.
   * A builder is not thread-safe.
   */
  interface Builder {
    /** Adds a ready-made group of sources, such as an in-memory or a real cluster. */
    Builder sources(DataSources sources);

    /** Serves stored resources: clone sources, mutation targets, parameters and Secrets. */
    Builder resources(ResourceSource source);

    /** Serves {@code configMap} context entries. The default asks {@link #resources}. */
    Builder configMaps(ConfigMapSource source);

    /** Serves Namespace objects, for namespace selectors. The default asks {@link #resources}. */
    Builder namespaces(NamespaceSource source);

    /** Serves calls to paths of the Kubernetes API. */
    Builder apiCalls(CallHandler handler);

    /** Serves calls to the URLs of other services. */
    Builder serviceCalls(CallHandler handler);

    /**
     * Lets namespaced policies send GET requests through {@link #serviceCalls} too. They may not by
     * default, because any tenant can write one.
     */
    Builder serviceCallsFromNamespaces(boolean allowed);

    /** Serves global context entries that are not among the compiled documents. */
    Builder globalContext(GlobalContextSource source);

    /** Names the kinds that a cluster serves beyond Kubernetes' own. */
    Builder discovery(KindDiscovery discovery);

    /**
     * Finds the roles of a user whose request does not state them. Without it, a rule that asks for
     * the roles behind an admission request is an error.
     */
    Builder roles(RoleSource source);

    /** Serves CEL's {@code authorizer}. */
    Builder authorizer(Authorizer authorizer);

    /** Resolves host names for {@code is_external_url}. */
    Builder hostResolver(HostResolver resolver);

    /**
     * Adds a JMESPath function. It takes the place of a built-in or earlier one of the same name,
     * so a function that a later release brings changes nothing.
     */
    Builder function(JmesPathFunction function);

    /**
     * Adds a CEL function. It takes the place of a built-in or earlier one of the same name, while
     * methods of that name, which are called as {@code value.name()}, stay.
     */
    @Incubating
    Builder function(CelFunction function);

    /**
     * Configures an extension, such as image verification. A later value replaces one of its class.
     */
    Builder extension(ExtensionSettings settings);

    /**
     * Runs calls to data sources and registries on this executor, so that evaluation can give up on
     * one that hangs. Without it they run on the evaluating thread and have to keep the deadline
     * themselves. Do not pass a bounded pool that also runs the evaluations.
     */
    Builder executor(Executor executor);

    /** Observes every evaluation, for metrics or coverage. Listeners add up. */
    Builder listener(EvaluationListener listener);

    /**
     * Sets the clock, which is read at most once per evaluation. The default is UTC system time.
     */
    Builder clock(Clock clock);

    /** Sets the source of randomness, which has to be thread-safe. The default is a secure one. */
    Builder random(RandomGenerator random);

    /**
     * Sets the registry of images that name none. The default is {@code docker.io}.
     *
     * @throws IllegalArgumentException if it is blank
     */
    Builder defaultRegistry(String host);

    /**
     * Asks for the registry of images that name none whenever it is needed, so that it can change.
     */
    @Incubating
    Builder defaultRegistry(Supplier<String> host);

    /** Replaces {@link Limits#defaults()}. */
    Builder limits(Limits limits);

    /** Returns the engine. Later changes to this builder do not affect it. */
    PolicyEngine build();
  }
}
