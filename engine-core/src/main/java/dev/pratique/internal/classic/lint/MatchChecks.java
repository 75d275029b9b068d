package dev.pratique.internal.classic.lint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.MatchBlock;
import dev.pratique.internal.classic.model.MatchFilter;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import java.util.List;

/** Checks the {@code match} and {@code exclude} of a rule or a cleanup policy. */
final class MatchChecks {
  private MatchChecks() {}

  static void check(MatchBlock match, MatchBlock exclude, PolicyBounds bounds) {
    for (MatchBlock block : List.of(match, exclude)) {
      block.filters().forEach(filter -> filter(filter, bounds));
      if (block.form() != MatchBlock.Form.DIRECT) {
        for (Field clause : block.direct().userClauses()) {
          clause.warning(
              Code.SUSPICIOUS,
              "`" + clause.key() + "` has no effect beside `any` or `all`",
              "move it into a filter");
        }
      }
    }
    for (MatchFilter filter : match.filters()) {
      if (filter.kinds().isEmpty()) {
        filter
            .source()
            .error(
                Code.MISSING_FIELD,
                "the filter has no `resources.kinds`",
                "name the kinds in every filter of `match`");
      }
    }
    if (match.form() == exclude.form()) {
      exclude.filters().stream()
          .filter(excluded -> undoes(excluded, match))
          .forEach(
              excluded ->
                  excluded
                      .source()
                      .error(
                          Code.CONFLICTING_FIELDS,
                          "this excludes all that a filter of `match` selects",
                          "narrow `exclude`, or remove the filter from `match`"));
    }
  }

  private static void filter(MatchFilter filter, PolicyBounds bounds) {
    if (filter.name().hasContent() && !filter.names().isEmpty()) {
      filter
          .names()
          .source()
          .error(
              Code.CONFLICTING_FIELDS,
              "`names` cannot be used together with `name`",
              "list every name in `names`");
    }
    filter.selector().ifPresent(SelectorChecks::check);
    for (Field kind : filter.kinds().items()) {
      if (kind.text().equals("Scale") && bounds.kinds().named("Scale").isEmpty()) {
        kind.refusedInCluster()
            .warning(
                Code.UNKNOWN_KIND,
                "`Scale` is the body of a subresource, so no request has this kind",
                "write `Deployment/scale` or `*/scale`");
      }
      bounds
          .likelyMeant(kind.text())
          .ifPresent(
              meant ->
                  kind.warning(
                      Code.UNKNOWN_KIND,
                      "`" + kind.text() + "` is not a known kind",
                      "try `" + meant + "`"));
    }
    if (bounds.isNamespaced()) {
      confine(filter, bounds);
    }
    for (Field role : filter.roles().items()) {
      if (role.text().indexOf(':') < 0) {
        role.error(
            Code.INVALID_VALUE,
            "the role `" + role.text() + "` has no namespace",
            "write `NAMESPACE:NAME`, or use `clusterRoles`");
      }
    }
    for (MatchFilter.Principal subject : filter.subjects()) {
      if (subject.kind().text().equals("ServiceAccount")) {
        CommonChecks.require(
            subject.namespace(), "the service account", "add the namespace that it is in");
      }
    }
  }

  private static void confine(MatchFilter filter, PolicyBounds bounds) {
    if (!filter.namespaces().isEmpty()) {
      filter
          .namespaces()
          .source()
          .error(
              Code.OUTSIDE_NAMESPACE,
              "a namespaced policy cannot filter by `namespaces`",
              "remove it: the policy sees only its own");
    }
    for (Field kind : filter.kinds().items()) {
      if (bounds.isClusterScoped(kind.text())) {
        kind.refusedInCluster()
            .warning(
                Code.OUTSIDE_NAMESPACE,
                "`" + kind.text() + "` is cluster-scoped, so a namespaced policy never sees it",
                "use a cluster-wide policy");
      }
    }
  }

  /** Returns whether an excluding filter takes in all that a matching one selects. */
  private static boolean undoes(MatchFilter excluded, MatchBlock match) {
    JsonNode clauses = excluded.source().json();
    return switch (match.form()) {
      case ANY ->
          match.filters().stream()
              .anyMatch(matched -> Json.equal(matched.source().json(), clauses));
      case DIRECT ->
          match.direct().resources().hasContent()
              && excluded.resources().hasContent()
              && covers(clauses, match.source().json());
      case ALL, ABSENT -> false;
    };
  }

  /**
   * Returns whether each clause of one filter takes in all that the same clause of another does.
   */
  private static boolean covers(JsonNode wide, JsonNode narrow) {
    if (wide.isObject()) {
      return wide.properties().stream()
          .allMatch(clause -> covers(clause.getValue(), narrow.path(clause.getKey())));
    }
    if (wide.isArray() && wide.path(0).isTextual()) {
      return !narrow.isEmpty() && Json.texts(wide).containsAll(Json.texts(narrow));
    }
    return Json.equal(wide, narrow);
  }
}
