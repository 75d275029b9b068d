package dev.pratique.offline.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.offline.internal.file.StrictFields;
import dev.pratique.spi.ApiResource;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Refuses a document that cannot be a Kubernetes resource. */
final class ResourceShape {
  private ResourceShape() {}

  /**
   * Throws {@link InvalidInputException} if the kind is missing or misspelt, or a name is no text.
   */
  static void check(Manifest resource) {
    JsonNode tree = resource.tree();
    JsonNode metadata = tree.path("metadata");
    if (Json.text(tree, "kind").isEmpty()
        || intendedKind(tree).isPresent()
        || !(metadata.isObject() || Json.isAbsent(metadata))
        || !isAbsentOrText(metadata.path("name"))
        || !isAbsentOrText(metadata.path("namespace"))) {
      throw new InvalidInputException(problemsOf(resource));
    }
  }

  /** Finds the built-in kind behind `pod` or `Pod.`, which no rule matches and no cluster takes. */
  private static Optional<String> intendedKind(JsonNode tree) {
    String kind = Json.text(tree, "kind");
    if (!KindCatalog.builtIn().named(kind).isEmpty()) {
      return Optional.empty();
    }
    String group = KindCatalog.groupOf(Json.text(tree, "apiVersion"));
    String letters = Normalizer.normalize(kind, Normalizer.Form.NFKC).replaceAll("\\W", "");
    return KindCatalog.builtIn().all().stream()
        .filter(known -> known.group().equals(group))
        .map(ApiResource::kind)
        .filter(letters::equalsIgnoreCase)
        .findFirst();
  }

  private static boolean isAbsentOrText(JsonNode value) {
    return value.isTextual() || Json.isAbsent(value);
  }

  private static List<Diagnostic> problemsOf(Manifest resource) {
    List<Diagnostic> problems = new ArrayList<>();
    Field document = Field.of(resource, problems::add);
    if (!document.get("kind").hasContent()) {
      document.error(
          Code.MISSING_FIELD,
          "the document has no `kind`, so it is no Kubernetes resource",
          "add `apiVersion` and `kind`, or keep the file apart from resources");
    }
    intendedKind(resource.tree())
        .ifPresent(
            kind ->
                document
                    .get("kind")
                    .error(
                        Code.UNKNOWN_KIND,
                        "Kubernetes does not spell this kind so, and no rule would match it",
                        "write `" + kind + "`"));
    StrictFields.text(document.get("kind"));
    StrictFields.entries(document.get("metadata"));
    StrictFields.text(document.get("metadata").get("name"));
    StrictFields.text(document.get("metadata").get("namespace"));
    return problems;
  }
}
