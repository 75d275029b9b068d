package dev.pratique.internal.classic.model;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Optional;

/**
 * A GlobalContextEntry. A valid one has either resources or a call.
 *
 * @param source the whole document
 */
public record GlobalContextSpec(
    Field source,
    Metadata metadata,
    Optional<Resources> resources,
    Optional<RepeatedCall> call,
    List<Projection> projections) {

  /**
   * All stored resources of one kind.
   *
   * @param plural the kind's name in API paths
   * @param namespace empty for all
   */
  public record Resources(String group, String version, String plural, String namespace) {}

  /** A call whose reply is kept for a while. */
  public record RepeatedCall(CallSpec request, Field refreshInterval, int retryLimit) {}

  /** A named part of the data. */
  public record Projection(Field name, Field jmesPath) {}

  public static GlobalContextSpec read(Field document) {
    Field spec = document.get("spec");
    Field resources = spec.get("kubernetesResource");
    Field call = spec.get("apiCall");
    if (call.isPresent() == resources.isPresent()) {
      spec.error(
          call.isPresent() ? Code.CONFLICTING_FIELDS : Code.MISSING_FIELD,
          "a GlobalContextEntry needs exactly one source",
          "give it either `kubernetesResource` or `apiCall`");
    }
    return new GlobalContextSpec(
        document,
        Metadata.read(document),
        Fields.ifPresent(
            resources,
            kind ->
                new Resources(
                    kind.get("group").text(),
                    kind.get("version").text(),
                    kind.get("resource").text(),
                    kind.get("namespace").text())),
        Fields.ifPresent(
            call,
            request ->
                new RepeatedCall(
                    CallSpec.read(request),
                    request.get("refreshInterval"),
                    request.get("retryLimit").intOr(3))),
        Fields.each(
            spec.get("projections"),
            entry -> new Projection(entry.get("name"), entry.get("jmesPath"))));
  }
}
