package dev.pratique.offline.scenario;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Decision;
import dev.pratique.Diagnostic;
import dev.pratique.EvaluationOptions;
import dev.pratique.Incubating;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.User;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.Problem;
import dev.pratique.internal.extension.image.GivenImages;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.AssumedNamespace;
import dev.pratique.offline.internal.defaults.NullFields;
import dev.pratique.offline.internal.file.Chunks;
import dev.pratique.offline.internal.file.Fragment;
import dev.pratique.offline.internal.file.StrictFields;
import dev.pratique.offline.internal.resource.CompactManifests;
import dev.pratique.offline.internal.resource.Oversize;
import dev.pratique.spi.ApiResource;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.DataSources;
import dev.pratique.spi.Lookup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What stands in for a cluster when files are checked: values, a user, and stored resources. As on
 * Kyverno's command line, a namespaced resource that states no namespace is in {@code default},
 * every namespace exists, and {@code request.operation} and {@code request.object} values shape the
 * request.
 *
 * <pre>{@code
 * Scenario scenario = Scenario.builder().values(Manifests.of(valuesFile)).build();
 * PolicySet policies = PolicyEngine.builder().sources(scenario).build().compile(files).orElseThrow();
 * List<Decision> decisions = scenario.evaluate(policies, manifest, EvaluationOptions.defaults());
 * }</pre>
 *
 * <p>Thread-safe.
 */
@Incubating
public final class Scenario implements DataSources {
  private static final List<String> NAMESPACE = List.of("metadata", "namespace");
  private static final JsonNode DEFAULT = new AssumedNamespace("default");

  private final ValuesFile values;
  private final StandInCluster cluster;
  private final boolean answersLookups;
  private final boolean appliesDefaults;
  private final Map<String, JsonNode> images;
  private final RequestRunner runner;
  private final Guesses guesses;
  private final Limits limits;
  private final List<String> emptyFiles;
  private final @Nullable DataSources live;

  private Scenario(Builder builder) {
    List<Manifest> declared = new ArrayList<>();
    for (Manifests source : builder.declarations) {
      declared.addAll(Chunks.ofKinds(source, builder.limits, StandInCluster.READ_AHEAD));
    }
    this.values = new ValuesFile(builder.values, builder.overrides);
    this.cluster =
        new StandInCluster(
            List.copyOf(builder.stored),
            declared,
            Chunks.joined(List.copyOf(builder.checked)),
            builder.limits,
            builder.appliesDefaults);
    this.appliesDefaults = builder.appliesDefaults;
    this.live = builder.live;
    this.limits = builder.limits;
    this.emptyFiles = List.copyOf(builder.emptyFiles);
    this.guesses = new Guesses(cluster.catalog());
    this.answersLookups = builder.answersLookups;
    this.images = Map.copyOf(builder.images);
    this.runner =
        new RequestRunner(
            values,
            builder.user,
            name -> appliesDefaults || live != null || described(name).isPresent());
  }

  /** Starts a scenario with no values, no user and no cluster. */
  public static Builder builder() {
    return new Builder();
  }

  /** Serves namespaces, kinds, image data and, if resources were given, lookups among them. */
  @Override
  public void addTo(PolicyEngine.Builder engine) {
    if (answersLookups) {
      cluster.addTo(engine);
    } else {
      // Without resources there are no bindings.
      engine.roles((user, deadline) -> Lookup.absent()).discovery(cluster::definedKinds);
    }
    engine.extension(new GivenImages(images));
    engine.namespaces(
        (name, deadline) -> {
          JsonNode namespace = described(name).orElseGet(() -> assumed(name));
          return Lookup.found(appliesDefaults ? cluster.defaults().applyTo(namespace) : namespace);
        });
    if (live != null) {
      live.addTo(engine);
    }
  }

  /** Returns what answers calls to the Kubernetes API, for a caller that answers some by itself. */
  public CallHandler apiCalls() {
    return cluster;
  }

  private Optional<JsonNode> described(String namespace) {
    return Optional.ofNullable(values.namespace(namespace)).or(() -> cluster.namespace(namespace));
  }

  private JsonNode assumed(String namespace) {
    guesses.namespace(namespace);
    ObjectNode bare = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
    bare.putObject("metadata").put("name", namespace);
    return bare;
  }

  /**
   * Returns a sentence for each file that is empty, and for each thing that the evaluations so far
   * had to guess, and by which a cluster may decide otherwise: the labels of a namespace, or the
   * plural of a kind.
   */
  public List<String> notes(PolicySet policies) {
    return Stream.concat(emptyFiles.stream(), guesses.notes(policies).stream()).toList();
  }

  /** Returns options that give variables their values, for a request that was made elsewhere. */
  public EvaluationOptions addValuesTo(EvaluationOptions options) {
    return runner.addValuesTo(options);
  }

  /**
   * Decides a resource. There is one decision, unless the values give the policies different
   * requests or a policy is in JSON mode. Mutation still comes first then, and the last decision
   * has the patched resource.
   *
   * @throws InvalidInputException if the document is no Kubernetes resource
   */
  public List<Decision> evaluate(PolicySet policies, Manifest resource, EvaluationOptions options) {
    ResourceShape.check(resource);
    if (live != null) {
      return runner.evaluate(policies, resource.tree(), options.withoutSideEffects());
    }
    return runner.evaluate(
        policies,
        placed(decoded(resource, appliesDefaults)),
        withDefaults(options, appliesDefaults));
  }

  private EvaluationOptions withDefaults(EvaluationOptions options, boolean wanted) {
    return wanted ? options.withServerDefaults(cluster.defaults()::applyTo) : options;
  }

  /**
   * Returns a warning if the results of {@link #evaluate} rest on a guess: a resource of an unknown
   * kind was put into {@code default}, and would get other results if its kind had no namespaces.
   */
  public Optional<Diagnostic> checkScope(
      PolicySet policies, Manifest resource, EvaluationOptions options, List<Decision> decisions) {
    JsonNode tree = resource.tree();
    if (live != null || statesNamespace(tree) || cluster.kindOf(tree).isPresent()) {
      return Optional.empty();
    }
    return ResultDifferences.warning(
        resource,
        decisions,
        runner.evaluate(
            policies, decoded(resource, appliesDefaults), withDefaults(options, appliesDefaults)),
        "`" + Json.text(tree, "kind") + "` is taken to be namespaced; if it is not",
        "give its CustomResourceDefinition among the resources, or state the namespace");
  }

  /**
   * Returns a warning if the results of {@link #evaluate} would be others with the API server's
   * defaults, which this scenario does not apply. It evaluates the resource a second time.
   */
  public Optional<Diagnostic> checkDefaults(
      PolicySet policies, Manifest resource, EvaluationOptions options, List<Decision> decisions) {
    if (appliesDefaults || live != null || Oversize.is(resource.tree(), limits)) {
      return Optional.empty();
    }
    JsonNode defaulted = decoded(resource, true);
    if (Json.equal(defaulted, resource.tree())) {
      return Optional.empty();
    }
    return ResultDifferences.warning(
        resource,
        decisions,
        runner.evaluate(policies, placed(defaulted), withDefaults(options, true)),
        "with the defaults that a cluster would fill in",
        "pass `--server-defaults` for a cluster's verdict");
  }

  private JsonNode decoded(Manifest resource, boolean withDefaults) {
    if (!withDefaults) {
      return NullFields.dropFrom(resource.tree());
    }
    if (Oversize.is(resource.tree(), limits)) {
      throw new InvalidInputException(
          List.of(
              Problem.error(
                  Code.LIMIT_EXCEEDED,
                  resource.position(),
                  "the resource has more than "
                      + Oversize.mostValues(limits)
                      + " values, too many to fill in defaults (limit: documentValues)",
                  "raise the limit, or check it without the API server's defaults")));
    }
    JsonNode defaulted = cluster.defaults().applyTo(resource.tree());
    if (statesNamespace(defaulted)
        && cluster.kindOf(defaulted).filter(kind -> !kind.isNamespaced()).isPresent()) {
      ((ObjectNode) defaulted.get("metadata")).remove("namespace");
    }
    return defaulted;
  }

  private JsonNode placed(JsonNode resource) {
    Optional<ApiResource> kind = cluster.kindOf(resource);
    if (kind.isEmpty()) {
      guesses.kindOf(resource);
    }
    return statesNamespace(resource) || !kind.map(ApiResource::isNamespaced).orElse(true)
        ? resource
        : Json.with(resource, NAMESPACE, DEFAULT);
  }

  private static boolean statesNamespace(JsonNode resource) {
    return !Json.text(resource.path("metadata"), "namespace").isEmpty();
  }

  /** Reads the files of a scenario, and collects what is wrong with them. Not thread-safe. */
  public static final class Builder {
    private final List<Diagnostic> problems = new ArrayList<>();
    private final List<String> emptyFiles = new ArrayList<>();
    private final List<Field> values = new ArrayList<>();
    private final Map<String, JsonNode> overrides = new HashMap<>();
    private final List<Manifest> stored = new ArrayList<>();
    private final List<Manifests> declarations = new ArrayList<>();
    private final List<Manifests> checked = new ArrayList<>();
    private final Map<String, JsonNode> images = new HashMap<>();
    private Limits limits = Limits.defaults();
    private @Nullable User user;
    private @Nullable DataSources live;
    private final CompactManifests compact = new CompactManifests();
    private boolean answersLookups;
    private boolean appliesDefaults;

    private Builder() {}

    /** Sets the limits for the files that are added from now on. */
    public Builder limits(Limits bounds) {
      limits = requireNonNull(bounds);
      return this;
    }

    /**
     * Gives policies each resource as the API server would: with the defaults of Kubernetes or of
     * its CustomResourceDefinition, and with quantities in their canonical form. Kyverno's command
     * line does not.
     */
    public Builder serverDefaults() {
      appliesDefaults = true;
      return this;
    }

    /**
     * Says that the resources come from a real cluster, which answers all lookups. They are checked
     * as they are stored, and no call of a policy has an effect.
     */
    public Builder cluster(DataSources sources) {
      live = requireNonNull(sources);
      return this;
    }

    /** Adds a {@code Values} file. */
    public Builder values(Manifests file) {
      values.addAll(read(file, "values"));
      return this;
    }

    /** Sets a variable as {@code --set} does, above a file's global and per-resource values. */
    public Builder value(String name, String text) {
      overrides.put(name, TextNode.valueOf(text));
      return this;
    }

    /** Sets the user, from a {@code UserInfo} file. */
    public Builder userInfo(Manifests file) {
      read(file, "user").forEach(document -> user = UserInfoFile.read(document));
      return this;
    }

    /** Adds the resources and the image data of a {@code Context} file. */
    public Builder context(Manifests file) {
      answersLookups = true;
      for (Field document : read(file, "context")) {
        Field context = StrictFields.only(document, "apiVersion", "kind", "metadata", "spec");
        Field spec = StrictFields.only(context.get("spec"), "resources", "images");
        for (Field resource : StrictFields.elements(spec.get("resources"))) {
          if (!StrictFields.requiredText(resource, "kind").isEmpty()) {
            resources(new Fragment(resource).asManifests());
          }
        }
        for (Field image : StrictFields.elements(spec.get("images"))) {
          images.put(StrictFields.requiredText(image, "image"), image.json());
        }
      }
      return this;
    }

    /** Adds stored resources: mutation targets, clone sources, parameters, ConfigMaps or CRDs. */
    public Builder resources(Manifests resources) {
      answersLookups = true;
      resources.read(limits, resource -> stored.add(compact.of(resource)), problems::add);
      return this;
    }

    /**
     * Takes the Namespaces and CustomResourceDefinitions from among the resources to be checked.
     * What is wrong with those documents is left for the check to report.
     */
    public Builder declarationsAmong(Manifests resources) {
      declarations.add(resources);
      return this;
    }

    /**
     * As {@link #declarationsAmong}, and lets policies look up any of the resources, as if they had
     * been applied together. They are read again when a policy first does so.
     */
    public Builder lookUpAmong(Manifests resources) {
      answersLookups = true;
      checked.add(resources);
      return declarationsAmong(resources);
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

    private List<Field> read(Manifests file, String role) {
      List<Field> documents = new ArrayList<>();
      file.read(
          limits, document -> documents.add(Field.of(document, problems::add)), problems::add);
      if (documents.isEmpty()) {
        emptyFiles.add("the " + role + " file is empty");
      }
      return documents;
    }
  }
}
