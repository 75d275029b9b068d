package dev.pratique.internal.classic.lint;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;

/** Checks {@code match} and {@code exclude}. */
final class MatchChecks {
  static final List<String> USER_CLAUSES = List.of("subjects", "roles", "clusterRoles");

  private static final List<String> FORMS = List.of("any", "all", "resources");
  private static final List<String> NAMES = List.of("name", "names");

  private MatchChecks() {}

  /** Returns the entries of {@code any} and {@code all}, or the block itself if it has none. */
  static List<Field> filters(Field block) {
    List<Field> filters = new ArrayList<>(block.get("any").elements());
    filters.addAll(block.get("all").elements());
    return filters.isEmpty() && block.isPresent() ? List.of(block) : filters;
  }

  static List<Field> kinds(Field block) {
    List<Field> kinds = new ArrayList<>();
    filters(block).forEach(filter -> kinds.addAll(filter.get("resources").get("kinds").elements()));
    return kinds;
  }

  static List<Field> userClauses(Field block) {
    List<Field> clauses = new ArrayList<>();
    for (Field filter : filters(block)) {
      for (String name : USER_CLAUSES) {
        if (!filter.json().path(name).isEmpty()) {
          clauses.add(filter.get(name));
        }
      }
    }
    return clauses;
  }

  static void check(Field rule, Reach reach, boolean background) {
    checkBlocks(rule, reach);
    for (Field block : List.of(rule.get("match"), rule.get("exclude"))) {
      for (Field clause : background ? userClauses(block) : List.<Field>of()) {
        clause.error(
            Code.NEEDS_ADMISSION,
            "`" + clause.key() + "` needs a user, and background processing has none",
            "set `spec.background: false`");
      }
      for (Field kind : kinds(block)) {
        if (kind.text().equals("*")) {
          AnyKindChecks.check(kind, rule);
        }
      }
    }
  }

  /** Checks what rules and cleanup policies have in common. */
  static void checkBlocks(Field owner, Reach reach) {
    Field match = owner.get("match");
    Field exclude = owner.get("exclude");
    for (Field block : List.of(match, exclude)) {
      Shapes.atMostOne(block, FORMS, "keep one of `any`, `all` and `resources`");
      filters(block).forEach(filter -> filter(filter, reach));
      ignoredUserClauses(block);
    }
    for (Field filter : filters(match)) {
      if (!filter.get("resources").get("kinds").hasContent()) {
        filter.error(
            Code.MISSING_FIELD,
            "the filter has no `resources.kinds`",
            "name the kinds in every filter of `match`");
      }
    }
    if (exclude.hasContent()) {
      selfDefeat(match, exclude);
    }
  }

  private static void ignoredUserClauses(Field block) {
    if (block.get("any").hasContent() || block.get("all").hasContent()) {
      for (String name : USER_CLAUSES) {
        if (!block.json().path(name).isEmpty()) {
          block
              .get(name)
              .warning(
                  Code.SUSPICIOUS,
                  "`" + name + "` has no effect beside `any` or `all`",
                  "move it into a filter");
        }
      }
    }
  }

  private static void filter(Field filter, Reach reach) {
    Field resources = filter.get("resources");
    Shapes.atMostOne(resources, NAMES, "list every name in `names`");
    SelectorChecks.check(resources.get("selector"));
    for (Field kind : resources.get("kinds").elements()) {
      reach
          .likelyMeant(kind.text())
          .ifPresent(
              meant ->
                  kind.warning(
                      Code.UNKNOWN_KIND,
                      "`" + kind.text() + "` is not a known kind",
                      "try `" + meant + "`"));
    }
    if (reach.isNamespaced()) {
      confine(resources, reach);
    }
    for (Field role : filter.get("roles").elements()) {
      if (role.text().indexOf(':') < 0) {
        role.error(
            Code.INVALID_VALUE,
            "the role `" + role.text() + "` has no namespace",
            "write `NAMESPACE:NAME`, or use `clusterRoles`");
      }
    }
    for (Field subject : filter.get("subjects").elements()) {
      if (subject.get("kind").text().equals("ServiceAccount")) {
        Shapes.require(
            subject, "namespace", "the service account", "add the namespace that it is in");
      }
    }
  }

  private static void confine(Field resources, Reach reach) {
    if (resources.get("namespaces").hasContent()) {
      resources
          .get("namespaces")
          .error(
              Code.OUTSIDE_NAMESPACE,
              "a namespaced policy cannot filter by `namespaces`",
              "remove it: the policy sees only its own");
    }
    for (Field kind : resources.get("kinds").elements()) {
      if (reach.isClusterScoped(kind.text())) {
        kind.warning(
            Code.OUTSIDE_NAMESPACE,
            "`" + kind.text() + "` is cluster-scoped, so a namespaced policy never sees it",
            "use a cluster-wide policy");
      }
    }
  }

  private static void selfDefeat(Field match, Field exclude) {
    String help = "narrow `exclude`, or remove the filter from `match`";
    for (Field excluded : exclude.get("any").elements()) {
      if (match.get("any").elements().stream()
          .anyMatch(matched -> Json.equal(matched.json(), excluded.json()))) {
        excluded.error(
            Code.CONFLICTING_FIELDS, "this excludes all that a filter of `match` selects", help);
      }
    }
    if (match.get("resources").hasContent()
        && exclude.get("resources").hasContent()
        && covers(exclude.json(), match.json())) {
      exclude.error(
          Code.CONFLICTING_FIELDS, "this excludes all that a filter of `match` selects", help);
    }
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
