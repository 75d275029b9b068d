package dev.pratique.internal.classic.lint;

import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Checks {@code generate}. */
final class GenerationChecks {
  private static final List<String> FORMS = List.of("data", "clone", "cloneList", "foreach");

  private GenerationChecks() {}

  static void check(Field generate, Reach reach) {
    Shapes.atMostOne(generate, FORMS, "put it in a rule or an entry of its own");
    if (generate.get("foreach").hasContent()) {
      generate.get("foreach").elements().forEach(entry -> check(entry, reach));
      return;
    }
    if (!generate.get("cloneList").get("kinds").hasContent()) {
      for (String name : List.of("apiVersion", "kind", "name")) {
        Shapes.require(
            generate,
            name,
            "the resource to generate",
            "add `" + name + "` beside `data` or `clone`");
      }
    }
    if (generate.get("kind").hasContent()) {
      scope(generate, reach);
    }
    if (reach.isNamespaced()) {
      for (Field holder : List.of(generate, generate.get("clone"), generate.get("cloneList"))) {
        Field namespace = holder.get("namespace");
        if (namespace.hasContent() && !namespace.text().equals(reach.namespace())) {
          namespace.error(
              Code.OUTSIDE_NAMESPACE,
              "a Policy cannot reach outside namespace `" + reach.namespace() + "`",
              "use that namespace, or make it a ClusterPolicy");
        }
      }
    }
    Field labels = generate.get("cloneList").get("selector").get("matchLabels");
    if (SelectorChecks.hasWildcard(labels)) {
      labels.error(
          Code.INVALID_VALUE,
          "the selector of `cloneList` cannot hold wildcards",
          "use `matchExpressions` with `Exists`");
    }
    TreeChecks.forEachAnchor(
        generate.get("data"),
        (field, kind) ->
            field.error(
                Code.INVALID_PATTERN,
                "generated data cannot hold the anchor `" + field.key() + "`",
                "write the plain key"));
  }

  /** Only a cluster knows the scope of every kind, so doubts about it are warnings. */
  private static void scope(Field generate, Reach reach) {
    Field kind = generate.get("kind");
    Field namespace = generate.get("namespace");
    String apiVersion = generate.get("apiVersion").text();
    if (!reach.isClusterScoped(apiVersion + "/" + kind.text())) {
      if (!namespace.hasContent()) {
        Severity severity =
            reach.kinds().named(kind.text()).isEmpty() ? Field::warning : Field::error;
        severity.report(
            generate,
            Code.MISSING_FIELD,
            "the resource to generate has no `namespace`",
            "add one, unless `" + kind.text() + "` is cluster-scoped");
      }
    } else if (reach.isNamespaced()) {
      kind.error(
          Code.OUTSIDE_NAMESPACE,
          "a Policy cannot generate the cluster-scoped `" + kind.text() + "`",
          "make it a ClusterPolicy");
    } else if (namespace.hasContent()) {
      namespace.warning(
          Code.CONFLICTING_FIELDS,
          "`" + kind.text() + "` is cluster-scoped, so it has no namespace",
          "remove `namespace`");
    }
  }
}
