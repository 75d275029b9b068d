package dev.pratique.cel.internal.policy.binding;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.match.LabelSelector;
import dev.pratique.internal.extension.match.StoredResources;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.ApiResource;
import java.util.List;

/** Which resources are a policy's {@code params}. Immutable. */
public final class ParamRef {
  private final String name;
  private final String namespace;
  private final LabelSelector selector;
  private final boolean mayBeMissing;

  public ParamRef(Field reference) {
    this.name = reference.get("name").text();
    this.namespace = reference.get("namespace").text();
    this.selector = LabelSelector.compile(reference.get("selector"));
    Field action = reference.get("parameterNotFoundAction");
    this.mayBeMissing = action.text().equals("Allow");
    if (!List.of("", "Allow", "Deny").contains(action.text())) {
      action.error(
          Code.INVALID_VALUE, "`" + action.text() + "` is not an action", "use `Allow` or `Deny`");
    }
    if (name.isEmpty() != reference.get("selector").isPresent()) {
      reference.error(
          name.isEmpty() ? Code.MISSING_FIELD : Code.CONFLICTING_FIELDS,
          "`paramRef` has "
              + (name.isEmpty() ? "neither `name` nor `selector`" : "both `name` and `selector`"),
          "give one of them");
    }
  }

  /** Returns the values of {@code params}, one for each run; throws {@link EvaluationException}. */
  public List<JsonNode> find(ParamKind wanted, RuleContext context) {
    StoredResources stored =
        new StoredResources(context.environment(), context.rule().policy().namespace());
    ApiResource kind = stored.kinds(wanted.apiVersion(), wanted.kind()).get(0);
    String place = placeOf(kind, context.subject());
    List<JsonNode> found;
    if (name.isEmpty()) {
      found = stored.list(kind, place, "", selector);
    } else {
      stored.requireWithinReach(kind, place);
      JsonNode one =
          context.environment().sources().resource(kind.apiVersion(), kind.kind(), place, name);
      found = one == null ? List.of() : List.of(one);
    }
    if (found.isEmpty() && !mayBeMissing) {
      throw new EvaluationException(
          "no params found for policy binding with `Deny` parameterNotFoundAction");
    }
    if (name.isEmpty() && wanted.readsItems() && !found.isEmpty() && !found.get(0).has("items")) {
      return List.of(Json.object().set("items", Json.array().addAll(found)));
    }
    return found;
  }

  private String placeOf(ApiResource kind, Subject subject) {
    if (!kind.isNamespaced()) {
      if (!namespace.isEmpty()) {
        throw new EvaluationException(
            "paramRef.namespace must not be provided for a cluster-scoped `paramKind`");
      }
      return "";
    }
    if (namespace.isEmpty() && (subject.namespace().isEmpty() || subject.isNamespace())) {
      throw new EvaluationException(
          "cannot use namespaced paramRef in policy binding that matches cluster-scoped resources");
    }
    return namespace.isEmpty() ? subject.namespace() : namespace;
  }
}
