package dev.pratique.internal.document.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The fields of the resources that policies are about: Kubernetes' own kinds, from the table of
 * {@code src/tools/resource-schema.py}, and those of the CustomResourceDefinitions given. Only
 * linting loads the table. Immutable.
 */
public final class ResourceSchemas {
  private static final SchemaTable KUBERNETES =
      SchemaTable.read(
          requireNonNull(ResourceSchemas.class.getResourceAsStream("resource-schema.txt")));

  private final KindCatalog kinds;

  /** By kind, then by API version. */
  private final Map<String, Map<String, Shape>> defined;

  private ResourceSchemas(KindCatalog kinds, Map<String, Map<String, Shape>> defined) {
    this.kinds = kinds;
    this.defined = defined;
  }

  /** Returns the schemas of Kubernetes, for a host that serves the kinds of a catalog. */
  public static ResourceSchemas of(KindCatalog kinds) {
    return new ResourceSchemas(kinds, Map.of());
  }

  /** Returns these schemas and those of the CustomResourceDefinitions among some documents. */
  public ResourceSchemas with(Collection<JsonNode> documents) {
    Shape.Struct pod = (Shape.Struct) requireNonNull(KUBERNETES.versionsOf("Pod").get("v1"));
    CustomResourceShapes shapes =
        new CustomResourceShapes(requireNonNull(pod.fields().get("metadata")));
    List<ApiResource> served = new ArrayList<>(kinds.all());
    Map<String, Map<String, Shape>> all = new HashMap<>();
    defined.forEach((kind, versions) -> all.put(kind, new LinkedHashMap<>(versions)));
    for (JsonNode document : documents) {
      for (ApiResource kind : KindCatalog.definedBy(document)) {
        served.add(kind);
        for (JsonNode version : document.path("spec").path("versions")) {
          if (Json.text(version, "name").equals(kind.version())) {
            all.computeIfAbsent(kind.kind(), unused -> new LinkedHashMap<>())
                .put(
                    kind.apiVersion(),
                    shapes.ofResource(version.path("schema").path("openAPIV3Schema")));
          }
        }
      }
    }
    return new ResourceSchemas(new KindCatalog(() -> served), all);
  }

  /** Returns the kinds that are known to exist. Some have no schema here. */
  public KindCatalog kinds() {
    return kinds;
  }

  /**
   * Returns the type of a whole resource; {@link FieldType#UNKNOWN} if its schema is not at hand.
   */
  public FieldType typeOf(String apiVersion, String kind) {
    return FieldType.of(shapeOf(apiVersion, kind));
  }

  /** Returns the union of the types of some kinds. */
  public FieldType typeOf(Collection<ApiResource> kinds) {
    return FieldType.anyOf(kinds.stream().map(it -> typeOf(it.apiVersion(), it.kind())).toList());
  }

  /**
   * Returns the type of the object in a request for a subresource of some kinds, or for the kinds
   * themselves if the subresource is empty.
   */
  public FieldType typeOf(Collection<ApiResource> kinds, String subresource) {
    return switch (subresource) {
      case "", "status", "ephemeralcontainers", "resize", "finalize", "approval" -> typeOf(kinds);
      case "scale" -> typeOf("autoscaling/v1", "Scale");
      case "binding" -> typeOf("v1", "Binding");
      case "eviction" -> typeOf("policy/v1", "Eviction");
      case "token" -> typeOf("authentication.k8s.io/v1", "TokenRequest");
      default -> FieldType.UNKNOWN;
    };
  }

  /** Warns of unknown fields, wrong types and wrong choices in a resource, which may be partial. */
  public void check(Field resource, String apiVersion, String kind, Consumer<Diagnostic> problems) {
    Consumer<Diagnostic> unlessLeftOut =
        problem -> {
          if (!problem.code().equals(Code.MISSING_FIELD.id())) {
            problems.accept(problem);
          }
        };
    SchemaCheck.check(resource.reportingTo(unlessLeftOut).advisory(), shapeOf(apiVersion, kind));
  }

  private Shape shapeOf(String apiVersion, String kind) {
    Shape shape = defined.getOrDefault(kind, Map.of()).get(apiVersion);
    return shape != null
        ? shape
        : KUBERNETES.versionsOf(kind).getOrDefault(apiVersion, Shape.Simple.ANY);
  }
}
