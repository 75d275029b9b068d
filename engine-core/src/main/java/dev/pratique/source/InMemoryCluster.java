package dev.pratique.source;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.input.ManifestReader;
import dev.pratique.internal.extension.request.RoleBindings;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.DataSources;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.ResourceSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stand-in for a cluster, made from manifests, for tests and for checks before deployment.
 *
 * <pre>{@code
 * InMemoryCluster cluster = InMemoryCluster.of(Manifests.of(Path.of("cluster")));
 * PolicyEngine engine = PolicyEngine.builder().sources(cluster).build();
 * }</pre>
 *
 * <p>It serves resources, ConfigMaps and Namespaces; kinds, from CustomResourceDefinitions and from
 * the resources themselves; a user's roles, from bindings; and {@code GET} on the API's paths, with
 * {@code labelSelector}, {@code fieldSelector}, {@code limit} and {@code continue}. Any other call
 * needs an answer from the {@link Builder}. Immutable, and it does no I/O once it is built.
 */
public final class InMemoryCluster implements DataSources, ResourceSource, CallHandler {
  private final Inventory inventory;
  private final Map<String, JsonNode> apiAnswers;
  private final Map<String, JsonNode> serviceAnswers;
  private final Map<String, JsonNode> globalContext;

  private InMemoryCluster(Builder builder) {
    this.inventory = new Inventory(builder.resources);
    this.apiAnswers = Map.copyOf(builder.apiAnswers);
    this.serviceAnswers = Map.copyOf(builder.serviceAnswers);
    this.globalContext = Map.copyOf(builder.globalContext);
  }

  /**
   * Returns a cluster that holds these resources.
   *
   * @throws InvalidInputException as {@link Builder#resources} does
   */
  public static InMemoryCluster of(Manifests... manifests) {
    Builder builder = builder();
    for (Manifests each : manifests) {
      builder.resources(each);
    }
    return builder.build();
  }

  /** Starts an empty cluster. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Sets every source but the authorizer. Service calls and global context are set only if they
   * were given an answer, so that a rule which needs them says that they are missing.
   */
  @Override
  public void addTo(PolicyEngine.Builder engine) {
    engine
        .resources(this)
        .configMaps(
            (namespace, name, deadline) -> get("v1", "ConfigMap", namespace, name, deadline))
        .namespaces((name, deadline) -> get("v1", "Namespace", "", name, deadline))
        .discovery(inventory::kinds)
        .roles(
            new RoleBindings(
                deadline ->
                    Lookup.found(
                        Stream.of("RoleBinding", "ClusterRoleBinding")
                            .flatMap(
                                kind ->
                                    inventory.list("rbac.authorization.k8s.io", kind, "").stream())
                            .toList())))
        .apiCalls(this);
    if (!serviceAnswers.isEmpty()) {
      engine.serviceCalls((call, deadline) -> callService(call));
    }
    if (!globalContext.isEmpty()) {
      engine.globalContext((name, deadline) -> Lookup.ofNullable(globalContext.get(name)));
    }
  }

  /** Returns a resource in whichever version of its group it was given: nothing is converted. */
  @Override
  public Lookup<JsonNode> get(
      String apiVersion, String kind, String namespace, String name, Deadline deadline) {
    return Lookup.ofNullable(inventory.get(KindCatalog.groupOf(apiVersion), kind, namespace, name));
  }

  /** Returns the resources of a kind, ordered by namespace and name. */
  @Override
  public Lookup<List<JsonNode>> list(
      String apiVersion, String kind, String namespace, Deadline deadline) {
    String group = KindCatalog.groupOf(apiVersion);
    return inventory.catalog().byKind(group, kind).isPresent()
        ? Lookup.found(inventory.list(group, kind, namespace))
        : Lookup.absent();
  }

  /** Answers a call to the API server. */
  @Override
  public Lookup<JsonNode> call(CallHandler.Call call, Deadline deadline) {
    JsonNode answer = answerTo(call, apiAnswers);
    if (answer != null) {
      return Lookup.found(answer);
    }
    return call.method().equals("GET")
        ? ApiPaths.get(call.url(), inventory)
        : Lookup.failed("the in-memory cluster was given no answer to it");
  }

  private Lookup<JsonNode> callService(CallHandler.Call call) {
    JsonNode answer = answerTo(call, serviceAnswers);
    return answer != null
        ? Lookup.found(answer)
        : Lookup.failed("the in-memory cluster was given no answer to it");
  }

  private static @Nullable JsonNode answerTo(CallHandler.Call call, Map<String, JsonNode> answers) {
    JsonNode exact = answers.get(call.url());
    return exact != null ? exact : answers.get(ApiPaths.unescaped(call.url()));
  }

  /**
   * Collects what a cluster holds. An answer is read and copied at once. It may be YAML or JSON
   * text or anything else that {@link dev.pratique.Request} takes as a resource; one that cannot be
   * read throws {@link InvalidInputException}. Not thread-safe.
   */
  public static final class Builder {
    private final List<JsonNode> resources = new ArrayList<>();
    private final Map<String, JsonNode> apiAnswers = new HashMap<>();
    private final Map<String, JsonNode> serviceAnswers = new HashMap<>();
    private final Map<String, JsonNode> globalContext = new HashMap<>();

    private Builder() {}

    /**
     * Adds resources, and reads them now. As with {@code kubectl apply}, a later one replaces an
     * earlier one of the same name, and one that lacks its namespace goes to {@code default}.
     *
     * @throws InvalidInputException if a document cannot be read, or lacks {@code apiVersion},
     *     {@code kind} or a name
     */
    public Builder resources(Manifests manifests) {
      List<Diagnostic> problems = new ArrayList<>();
      List<Manifest> documents = manifests.read();
      for (Manifest manifest : documents) {
        Field document = Field.of(manifest, problems::add);
        Field metadata = document.get("metadata");
        Field name =
            metadata.get(metadata.get("generateName").hasContent() ? "generateName" : "name");
        for (Field required : List.of(document.get("apiVersion"), document.get("kind"), name)) {
          if (required.text().isEmpty()) {
            document.error(
                Code.MISSING_FIELD,
                "the resource has no `" + required.key() + "`",
                "a cluster stores only resources with `apiVersion`, `kind` and `metadata.name`");
          }
        }
      }
      if (!problems.isEmpty()) {
        throw new InvalidInputException(problems);
      }
      documents.forEach(manifest -> resources.add(manifest.tree()));
      return this;
    }

    /**
     * Answers a {@code GET} or {@code POST} to the Kubernetes API, in place of the resources.
     *
     * @param path the path with its query, escaped or not
     */
    public Builder apiAnswer(String path, Object body) {
      apiAnswers.put(requireNonNull(path), copyOf(body));
      return this;
    }

    /**
     * Answers a {@code GET} or {@code POST} to a service.
     *
     * @param url the whole URL, escaped or not
     */
    public Builder serviceAnswer(String url, Object body) {
      serviceAnswers.put(requireNonNull(url), copyOf(body));
      return this;
    }

    /** Gives the data of a global context entry, or of {@code entry.projection}. */
    public Builder globalContext(String name, Object data) {
      globalContext.put(requireNonNull(name), copyOf(data));
      return this;
    }

    /** Returns the cluster, which later changes to this builder do not reach. */
    public InMemoryCluster build() {
      return new InMemoryCluster(this);
    }

    private static JsonNode copyOf(Object answer) {
      return ManifestReader.whole(requireNonNull(answer)).tree().deepCopy();
    }
  }
}
