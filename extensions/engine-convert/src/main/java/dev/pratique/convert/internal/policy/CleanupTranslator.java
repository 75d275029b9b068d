package dev.pratique.convert.internal.policy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Limits;
import dev.pratique.Operation;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.match.Coverage;
import dev.pratique.convert.internal.match.Filters;
import dev.pratique.convert.internal.query.Conditions;
import dev.pratique.convert.internal.query.ContextEntries;
import dev.pratique.convert.internal.query.Draft;
import dev.pratique.convert.internal.query.RequestView;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.model.CleanupSpec;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.value.json.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Translates a cleanup policy into a DeletingPolicy. */
public final class CleanupTranslator {
  private static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  private CleanupTranslator() {}

  /** Throws {@link UnconvertibleException} if the policy cannot be converted faithfully. */
  public static Translation translate(CleanupSpec policy, ResourceSchemas schemas, Limits limits) {
    Coverage coverage =
        Coverage.of(policy.match(), List.of(), listed -> Set.of(Operation.CREATE), schemas.kinds());
    Draft draft = new Draft(schemas, limits, coverage.type(schemas), policy.namespace());
    RequestView view =
        new RequestView(draft, coverage.operations(), List.of(), RequestView.Setting.STORED);
    Scope scope =
        ContextEntries.bind(
            policy.context(), Scope.of(view).with("target", () -> Value.of(view.resource())));
    Filters filters = new Filters(view, coverage);
    Place manager = view.resource().field("metadata").field("labels").field(MANAGED_BY);
    Stream.of("someone", "kyverno").forEach(manager.origin()::note);
    Map<String, Cel> conditions = new LinkedHashMap<>();
    conditions.put("matches", filters.selects(policy.match()));
    conditions.put("is-not-excluded", filters.covers(policy.exclude(), false).not());
    // What a generate rule made is that rule's to delete.
    conditions.put("is-not-generated", manager.orValue(Cel.of("")).ne(Cel.of("kyverno")));
    conditions.put("is-due", Conditions.holds(policy.conditions(), scope));
    conditions.values().removeIf(Cel.TRUE::equals);

    ObjectNode head = Json.object().put("schedule", policy.schedule().text());
    if (policy.deletionPropagationPolicy().hasContent()) {
      head.put("deletionPropagationPolicy", policy.deletionPropagationPolicy().text());
    }
    ArrayNode rules = coverage.resourceRules(false);
    rules.forEach(rule -> nameStoredResources((ObjectNode) rule, policy, schemas));
    head.putObject("matchConstraints").set("resourceRules", rules);
    ObjectNode tail = Json.object();
    conditions.forEach(
        (name, test) ->
            tail.withArray("conditions")
                .addObject()
                .put("name", name)
                .put("expression", test.toString()));
    Part part =
        new Part(
            "DeletingPolicy",
            List.of(),
            "",
            head,
            draft.variables().usedBy(conditions.values()),
            tail,
            List.of());
    return new Translation(List.of(part), coverage, draft.reads(), draft.notes());
  }

  /** A DeletingPolicy lists what is stored, in no operation. */
  private static void nameStoredResources(
      ObjectNode rule, CleanupSpec policy, ResourceSchemas schemas) {
    rule.putArray("operations").add("*");
    if (Json.texts(rule.path("resources")).stream()
        .anyMatch(
            plural ->
                !plural.equals("*")
                    && schemas.kinds().all().stream()
                        .noneMatch(kind -> kind.plural().equals(plural)))) {
      throw UnconvertibleException.at(
          policy.match().source(),
          "the plural of a kind that is to be deleted is not known",
          "give its CustomResourceDefinition with the policies");
    }
  }
}
