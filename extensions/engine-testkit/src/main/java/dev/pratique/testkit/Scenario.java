package dev.pratique.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Deadline;
import dev.pratique.Decision;
import dev.pratique.Diagnostic;
import dev.pratique.EvaluationOptions;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Phase;
import dev.pratique.Policy;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.User;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.image.GivenImages;
import dev.pratique.internal.value.json.Json;
import dev.pratique.source.InMemoryCluster;
import dev.pratique.spi.DataSources;
import dev.pratique.spi.Lookup;
import dev.pratique.testkit.internal.file.StrictFields;
import dev.pratique.testkit.internal.resource.InWrittenOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The circumstances that Kyverno's command line reads from files: values, a user, and resources
 * that stand in for a cluster. It also keeps that command line's habits: a resource with no
 * namespace is in {@code default}, every namespace exists, and {@code request.operation} and {@code
 * request.object} values shape the request.
 *
 * <pre>{@code
 * Scenario scenario = Scenario.builder().values(Manifests.of(valuesFile)).build();
 * PolicySet policies = PolicyEngine.builder().sources(scenario).build().compile(files).orElseThrow();
 * List<Decision> decisions = scenario.evaluate(policies, manifest, EvaluationOptions.defaults());
 * }</pre>
 *
 * <p>Immutable. It needs neither JUnit nor AssertJ.
 */
public final class Scenario implements DataSources {
  private static final List<String> NAMESPACE = List.of("metadata", "namespace");
  private static final JsonNode DEFAULT = TextNode.valueOf("default");

  private final ValuesFile values;
  private final @Nullable User user;
  private final @Nullable InMemoryCluster cluster;
  private final List<Manifest> stored;
  private final Map<String, JsonNode> images;

  private Scenario(Builder builder) {
    this.values = new ValuesFile(builder.values, builder.overrides);
    this.user = builder.user;
    this.stored = builder.hasCluster ? Manifests.trees(builder.resources).read() : List.of();
    this.cluster = builder.hasCluster ? InMemoryCluster.of(Manifests.trees(stored)) : null;
    this.images = Map.copyOf(builder.images);
  }

  /** Starts a scenario with no values, no user and no cluster. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Serves namespaces, image data and, if there are resources, all that an {@link InMemoryCluster}
   * serves.
   */
  @Override
  public void addTo(PolicyEngine.Builder engine) {
    if (cluster != null) {
      cluster.addTo(engine);
      engine.resources(new InWrittenOrder(cluster, stored));
    } else {
      // Without resources there are no bindings.
      engine.roles((user, deadline) -> Lookup.absent());
    }
    engine.extension(new GivenImages(images));
    engine.namespaces(
        (name, deadline) -> {
          JsonNode namespace = described(name);
          return Lookup.found(
              namespace != null
                  ? namespace
                  : Json.with(
                      Json.object().put("apiVersion", "v1").put("kind", "Namespace"),
                      List.of("metadata", "name"),
                      TextNode.valueOf(name)));
        });
  }

  private @Nullable JsonNode described(String namespace) {
    JsonNode stated = values.namespace(namespace);
    return stated != null || cluster == null
        ? stated
        : cluster
            .get("v1", "Namespace", "", namespace, Deadline.after(Limits.defaults().timeout()))
            .value()
            .orElse(null);
  }

  /** Returns options that give variables their values, for a request that was made elsewhere. */
  public EvaluationOptions addValuesTo(EvaluationOptions options) {
    return values.hasVariables() ? options.withVariables(values) : options;
  }

  /**
   * Decides a resource. There is one decision, unless the values give the policies different
   * requests; then mutation still comes first, and the last decision has the patched resource.
   *
   * @throws InvalidInputException if the document is no Kubernetes resource
   */
  public List<Decision> evaluate(PolicySet policies, Manifest resource, EvaluationOptions options) {
    JsonNode written = withNamespace(resource);
    if (!values.hasVariables()) {
      return List.of(decide(policies, request(RequestValues.NONE, written, written), options));
    }
    Map<RequestValues, List<Policy>> groups = new LinkedHashMap<>();
    String name = Json.text(written.path("metadata"), "name");
    for (Policy policy : policies.policies()) {
      groups
          .computeIfAbsent(
              RequestValues.among(values.forResource(policy, name)), absent -> new ArrayList<>())
          .add(policy);
    }
    if (groups.size() <= 1) {
      RequestValues shared = groups.keySet().stream().findFirst().orElse(RequestValues.NONE);
      return List.of(decide(policies, request(shared, written, written), addValuesTo(options)));
    }
    List<Decision> decisions = new ArrayList<>();
    JsonNode current = written;
    for (EvaluationOptions pass : passes(addValuesTo(options))) {
      for (Map.Entry<RequestValues, List<Policy>> group : groups.entrySet()) {
        EvaluationOptions some =
            pass.withPolicies(
                policy -> group.getValue().contains(policy) && options.includes(policy));
        Decision decision = decide(policies, request(group.getKey(), written, current), some);
        decisions.add(decision);
        current = decision.patch().isEmpty() ? current : decision.patchedResource();
      }
    }
    return List.copyOf(decisions);
  }

  private Decision decide(PolicySet policies, Request request, EvaluationOptions options) {
    return policies.evaluate(
        request, CelHabits.addTo(options, policies, request, name -> described(name) != null));
  }

  private static List<EvaluationOptions> passes(EvaluationOptions options) {
    Phase[] later =
        options.phases().stream().filter(phase -> phase != Phase.MUTATE).toArray(Phase[]::new);
    return later.length == 0 || later.length == options.phases().size()
        ? List.of(options)
        : List.of(options.withPhases(Phase.MUTATE), options.withPhases(later[0], later));
  }

  private Request request(RequestValues shape, JsonNode written, JsonNode current) {
    Request request = values.withSubresource(shape.request(written, current));
    return user == null ? request : request.withUser(user);
  }

  private static JsonNode withNamespace(Manifest resource) {
    JsonNode tree = resource.tree();
    JsonNode metadata = tree.path("metadata");
    if (Json.text(tree, "kind").isEmpty()
        || !isAbsentOr(metadata, metadata.isObject())
        || !isAbsentOr(metadata.path("name"), metadata.path("name").isTextual())
        || !isAbsentOr(metadata.path("namespace"), metadata.path("namespace").isTextual())) {
      throw notAResource(resource);
    }
    return Json.text(metadata, "namespace").isEmpty() ? Json.with(tree, NAMESPACE, DEFAULT) : tree;
  }

  private static boolean isAbsentOr(JsonNode value, boolean fits) {
    return fits || Json.isAbsent(value);
  }

  private static InvalidInputException notAResource(Manifest resource) {
    List<Diagnostic> problems = new ArrayList<>();
    Field document = Field.of(resource, problems::add);
    if (!document.get("kind").hasContent()) {
      document.error(
          Code.MISSING_FIELD,
          "the document has no `kind`, so it is no Kubernetes resource",
          "add `apiVersion` and `kind`, or keep the file apart from resources");
    }
    StrictFields.text(document.get("kind"));
    StrictFields.entries(document.get("metadata"));
    StrictFields.text(document.get("metadata").get("name"));
    StrictFields.text(document.get("metadata").get("namespace"));
    return new InvalidInputException(problems);
  }

  /** Reads the files of a scenario, and collects what is wrong with them. Not thread-safe. */
  public static final class Builder {
    private final List<Diagnostic> problems = new ArrayList<>();
    private final List<Field> values = new ArrayList<>();
    private final Map<String, JsonNode> overrides = new HashMap<>();
    private final List<Object> resources = new ArrayList<>();
    private final Map<String, JsonNode> images = new HashMap<>();
    private @Nullable User user;
    private boolean hasCluster;

    private Builder() {}

    /** Adds a {@code Values} file. */
    public Builder values(Manifests file) {
      values.addAll(read(file));
      return this;
    }

    /** Adds values that are part of another document. */
    Builder values(Field inline) {
      values.add(inline.reportingTo(problems::add));
      return this;
    }

    /** Sets a variable as {@code --set} does, above a file's global and per-resource values. */
    public Builder value(String name, String text) {
      overrides.put(name, TextNode.valueOf(text));
      return this;
    }

    /** Sets the user, from a {@code UserInfo} file. */
    public Builder userInfo(Manifests file) {
      read(file).forEach(document -> user = UserInfoFile.read(document));
      return this;
    }

    /** Adds the resources and the image data of a {@code Context} file. */
    public Builder context(Manifests file) {
      hasCluster = true;
      for (Field document : read(file)) {
        Field context = StrictFields.only(document, "apiVersion", "kind", "metadata", "spec");
        Field spec = StrictFields.only(context.get("spec"), "resources", "images");
        StrictFields.elements(spec.get("resources")).forEach(this::add);
        for (Field image : StrictFields.elements(spec.get("images"))) {
          images.put(StrictFields.requiredText(image, "image"), image.json());
        }
      }
      return this;
    }

    /** Adds stored resources: mutation targets, clone sources, parameters or ConfigMaps. */
    public Builder resources(Manifests stored) {
      hasCluster = true;
      stored.read(Limits.defaults(), resources::add, problems::add);
      return this;
    }

    /**
     * Returns the scenario.
     *
     * @throws InvalidInputException with all that is wrong with the files
     */
    public Scenario build() {
      try {
        Scenario scenario = new Scenario(this);
        if (problems.isEmpty()) {
          return scenario;
        }
      } catch (InvalidInputException e) {
        problems.addAll(e.diagnostics());
      }
      throw new InvalidInputException(problems);
    }

    private void add(Field resource) {
      if (!StrictFields.requiredText(resource, "kind").isEmpty()) {
        resources.add(resource.json());
      }
    }

    private List<Field> read(Manifests file) {
      List<Field> documents = new ArrayList<>();
      file.read(
          Limits.defaults(),
          document -> documents.add(Field.of(document, problems::add)),
          problems::add);
      return documents;
    }
  }
}
