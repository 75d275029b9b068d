package dev.pratique.internal.classic.lint;

import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.model.SelectorSpec;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.Optional;

/** Checks {@code generate}. */
final class GenerationChecks {
  private GenerationChecks() {}

  static void check(GenerationSpec generation, PolicyBounds bounds) {
    generation.entries().forEach(entry -> check(entry, bounds));
  }

  private static void check(GenerationSpec.Entry entry, PolicyBounds bounds) {
    if (entry.content() instanceof GenerationSpec.CloneList list) {
      bounds.requireWithin(list.namespace());
      scopes(list, bounds);
      list.selector()
          .filter(SelectorSpec::hasWildcard)
          .ifPresent(
              selector ->
                  selector
                      .matchLabels()
                      .error(
                          Code.INVALID_VALUE,
                          "the selector of `cloneList` cannot hold wildcards",
                          "use `matchExpressions` with `Exists`"));
    } else {
      for (Field part : List.of(entry.apiVersion(), entry.kind(), entry.name())) {
        CommonChecks.require(
            part, "the resource to generate", "add `" + part.key() + "` beside `data` or `clone`");
      }
    }
    if (entry.kind().hasContent()) {
      scope(entry, bounds);
    }
    bounds.requireWithin(entry.namespace());
    if (entry.content() instanceof GenerationSpec.Clone clone) {
      bounds.requireWithin(clone.namespace());
    } else if (entry.content() instanceof GenerationSpec.Data data) {
      TreeChecks.forEachAnchor(
          data.tree(),
          (field, kind) ->
              field.error(
                  Code.INVALID_PATTERN,
                  "generated data cannot hold the anchor `" + field.key() + "`",
                  "write the plain key"));
    }
  }

  /** The kinds of a {@code cloneList} are read from one namespace, or are all cluster-scoped. */
  private static void scopes(GenerationSpec.CloneList list, PolicyBounds bounds) {
    boolean hasNamespace = list.namespace().hasContent();
    for (Field kind : list.kinds().items()) {
      if (bounds.isClusterScoped(kind.text()) && (hasNamespace || bounds.isNamespaced())) {
        FindingReporter.IN_CLUSTER.report(
            kind,
            Code.CONFLICTING_FIELDS,
            "`" + kind.text() + "` is cluster-scoped, so there is none to clone from a namespace",
            "remove it from the list");
      } else if (bounds.isNamespacedKind(kind.text()) && !hasNamespace) {
        FindingReporter.IN_CLUSTER.report(
            kind,
            Code.MISSING_FIELD,
            "`" + kind.text() + "` is namespaced, and `cloneList` has no `namespace`",
            "add the namespace to clone from");
      }
    }
  }

  /** Only a cluster knows the scope of every kind, so doubts about it are warnings. */
  private static void scope(GenerationSpec.Entry entry, PolicyBounds bounds) {
    Field kind = entry.kind();
    Field namespace = entry.namespace();
    Optional<ApiResource> known =
        bounds.kinds().byKind(KindCatalog.groupOf(entry.apiVersion().text()), kind.text());
    if (known.map(ApiResource::isNamespaced).orElse(true)) {
      if (!namespace.hasContent()) {
        FindingReporter severity = known.isPresent() ? Field::error : Field::warning;
        severity.report(
            entry.source(),
            Code.MISSING_FIELD,
            "the resource to generate has no `namespace`",
            "add one, unless `" + kind.text() + "` is cluster-scoped");
      }
    } else if (bounds.isNamespaced()) {
      kind.error(
          Code.OUTSIDE_NAMESPACE,
          "a Policy cannot generate the cluster-scoped `" + kind.text() + "`",
          "make it a ClusterPolicy");
    } else if (namespace.hasContent()) {
      namespace
          .refusedInCluster()
          .warning(
              Code.CONFLICTING_FIELDS,
              "`" + kind.text() + "` is cluster-scoped, so it has no namespace",
              "remove `namespace`");
    }
  }
}
