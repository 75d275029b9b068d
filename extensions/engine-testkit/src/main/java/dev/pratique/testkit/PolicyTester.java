package dev.pratique.testkit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Incubating;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.User;
import dev.pratique.offline.input.PolicyDocuments;
import dev.pratique.offline.internal.defaults.NullFields;
import dev.pratique.offline.internal.defaults.ServerDefaults;
import dev.pratique.source.InMemoryCluster;
import dev.pratique.testkit.internal.decision.TestedDecision;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Policies under test, with their fixtures. Its decisions carry an explanation and every violation,
 * and count towards its {@link #coverage}.
 *
 * <pre>{@code
 * PolicyTester tester = PolicyTester.builder(Manifests.of(Path.of("policies")))
 *     .configMap("kyverno", "limits", Map.of("memory", "2Gi"))
 *     .build();
 * assertThat(tester.as(User.named("dana")).create(Path.of("pod.yaml"))).isDenied();
 * }</pre>
 *
 * <p>A resource is anything that {@link Request} takes. {@link #create}, {@link #update} and {@link
 * #delete} first fill in the API server's defaults, as a cluster does. Thread-safe.
 */
public final class PolicyTester {
  private final Builder recipe;
  private final PolicySet policies;
  private final Coverage coverage;
  private final @Nullable User user;
  private final UnaryOperator<JsonNode> decoding;
  private final FixtureWarnings warnings;

  private PolicyTester(Builder recipe, PolicySet policies, Coverage coverage, @Nullable User user) {
    this.recipe = recipe;
    this.policies = policies;
    this.coverage = coverage;
    this.user = user;
    this.warnings = new FixtureWarnings(Manifests.trees(recipe.stored()));
    this.decoding =
        recipe.appliesDefaults
            ? new ServerDefaults(recipe.stored())::applyTo
            : NullFields::dropFrom;
  }

  /** Starts with the policies and exceptions among these documents, and an empty cluster. */
  public static Builder builder(Manifests... policies) {
    return new Builder(List.of(policies));
  }

  /** Returns a tester whose requests come from this user, unless they state one. */
  public PolicyTester as(User who) {
    return new PolicyTester(recipe, policies, coverage, requireNonNull(who));
  }

  /**
   * Returns a tester with more or other fixtures, for one test. The policies are compiled again,
   * and the coverage is shared.
   */
  public PolicyTester withFixtures(Consumer<Builder> fixtures) {
    Builder changed = recipe.copy();
    fixtures.accept(changed);
    return new PolicyTester(changed.copy(), changed.compile(), coverage, user);
  }

  /** Decides the creation of a resource. */
  public Decision create(Object resource) {
    return evaluate(Request.create(decoded(resource)));
  }

  /** Decides the replacement of a stored resource. */
  public Decision update(Object oldResource, Object newResource) {
    return evaluate(Request.update(decoded(oldResource), decoded(newResource)));
  }

  /** Decides the deletion of a stored resource. */
  public Decision delete(Object resource) {
    return evaluate(Request.delete(decoded(resource)));
  }

  private JsonNode decoded(Object resource) {
    return decoding.apply(Request.create(resource).resource());
  }

  /**
   * Decides a connection to a resource.
   *
   * @param subresource such as {@code exec}
   * @param options such as a {@code PodExecOptions}
   */
  public Decision connect(Object resource, String subresource, Object options) {
    Request parent = Request.create(resource);
    return evaluate(
        Request.connect(options)
            .withSubresource(parent.apiVersion(), parent.kind(), subresource)
            .withNamespace(parent.namespace())
            .withName(parent.name()));
  }

  /** Decides any request. */
  public Decision evaluate(Request request) {
    return evaluate(request, EvaluationOptions.defaults());
  }

  /** Decides any request with other options, such as those of a background scan. */
  public Decision evaluate(Request request, EvaluationOptions options) {
    warnings.check(request);
    EvaluationOptions explaining =
        (recipe.appliesDefaults ? options.withServerDefaults(decoding) : options)
            .withExplanation()
            .withAllViolations();
    Request asked = user == null || request.user().isPresent() ? request : request.withUser(user);
    return new TestedDecision(
        policies.evaluate(asked, explaining.withListener(coverage)),
        policies,
        explaining,
        decoding);
  }

  /** Returns the compiled policies. */
  public PolicySet policies() {
    return policies;
  }

  /** Returns what the rules have been seen to do, here and in the testers made from this one. */
  public Coverage coverage() {
    return coverage;
  }

  /** Collects fixtures. A later one replaces an earlier one of the same name. Not thread-safe. */
  public static final class Builder {
    private final List<Manifests> policies;
    private Consumer<InMemoryCluster.Builder> fixtures = cluster -> {};
    private Consumer<PolicyEngine.Builder> settings = engine -> {};
    private final List<Manifests> stored = new ArrayList<>();
    private boolean appliesDefaults = true;

    private Builder(List<Manifests> policies) {
      this.policies = policies;
    }

    /** Puts resources into the cluster: for API calls, as clone sources, targets or parameters. */
    public Builder resources(Manifests resources) {
      requireNonNull(resources);
      stored.add(resources);
      return fixture(cluster -> cluster.resources(resources));
    }

    /** Puts a ConfigMap into the cluster. */
    public Builder configMap(String namespace, String name, Map<String, String> data) {
      return resource(
          Map.of(
              "apiVersion",
              "v1",
              "kind",
              "ConfigMap",
              "metadata",
              Map.of("namespace", namespace, "name", name),
              "data",
              new TreeMap<>(data)));
    }

    /** Puts a Namespace into the cluster. A namespace selector needs one to look at. */
    public Builder namespace(String name, Map<String, String> labels) {

      return resource(
          Map.of(
              "apiVersion",
              "v1",
              "kind",
              "Namespace",
              "metadata",
              Map.of("name", name, "labels", new TreeMap<>(labels))));
    }

    /**
     * Answers a call to a path of the Kubernetes API with YAML or JSON text, a file or an object.
     */
    public Builder apiAnswer(String path, Object body) {
      JsonNode answer = Request.payload(body).resource();
      return fixture(cluster -> cluster.apiAnswer(path, answer));
    }

    /** Answers a call to the URL of a service with YAML or JSON text, a file or an object. */
    public Builder serviceAnswer(String url, Object body) {
      JsonNode answer = Request.payload(body).resource();
      return fixture(cluster -> cluster.serviceAnswer(url, answer));
    }

    /** Gives a global context entry its data, as YAML or JSON text, a file or an object. */
    public Builder globalContext(String name, Object data) {
      JsonNode value = Request.payload(data).resource();
      return fixture(cluster -> cluster.globalContext(name, value));
    }

    /** Gives policies each resource as it is written, without the API server's defaults. */
    @Incubating
    public Builder withoutServerDefaults() {
      appliesDefaults = false;
      return this;
    }

    /** Stops the clock at this instant. */
    public Builder now(Instant instant) {
      Clock clock = Clock.fixed(instant, ZoneOffset.UTC);
      return engine(engine -> engine.clock(clock));
    }

    /** Configures the engine after the fixtures have: functions, image settings, other sources. */
    public Builder engine(Consumer<PolicyEngine.Builder> more) {
      settings = settings.andThen(more);
      return this;
    }

    /**
     * Compiles the policies.
     *
     * @throws InvalidInputException if a policy or a fixture is invalid
     * @throws IllegalArgumentException if there is no policy
     */
    public PolicyTester build() {
      PolicySet compiled = compile();
      return new PolicyTester(copy(), compiled, Coverage.of(compiled), null);
    }

    private PolicySet compile() {
      InMemoryCluster.Builder cluster = InMemoryCluster.builder();
      fixtures.accept(cluster);
      PolicyEngine.Builder engine = PolicyEngine.builder().sources(cluster.build());
      settings.accept(engine);
      PolicySet compiled =
          engine
              .build()
              .compile(
                  policies.stream()
                      .map(all -> all.filter(PolicyDocuments::isPolicy))
                      .toArray(Manifests[]::new))
              .orElseThrow();
      if (compiled.policies().isEmpty()) {
        throw new IllegalArgumentException("there is no policy to test among the documents");
      }
      return compiled;
    }

    private Builder resource(Map<String, Object> resource) {
      return resources(Manifests.trees(List.of(resource)));
    }

    private List<Manifest> stored() {
      return stored.stream().flatMap(resources -> resources.read().stream()).toList();
    }

    private Builder fixture(Consumer<InMemoryCluster.Builder> more) {
      fixtures = fixtures.andThen(more);
      return this;
    }

    Builder copy() {
      Builder copy = new Builder(policies);
      copy.fixtures = fixtures;
      copy.settings = settings;
      copy.stored.addAll(stored);
      copy.appliesDefaults = appliesDefaults;
      return copy;
    }
  }
}
