package dev.pratique.cel.internal.policy.binding;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.ParamKind;
import dev.pratique.cel.internal.policy.model.ParamRef;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.match.StoredResources;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.ApiResource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the values of {@code params} for a policy. Immutable. */
public final class Params {
  /** What a policy without parameters runs with, once. */
  static final List<JsonNode> NONE = List.of(NullNode.getInstance());

  private final @Nullable ParamKind kind;

  /**
   * A policy that reads {@code params.items} was written for Kyverno's command line, which hands
   * over all that a selector finds as one list.
   */
  private final boolean readsItems;

  public Params(@Nullable ParamKind kind, List<CelText> expressions) {
    this.kind = kind;
    this.readsItems = readsItems(expressions);
  }

  public static boolean readsItems(List<CelText> expressions) {
    return expressions.stream().anyMatch(each -> each.text().contains("params.items"));
  }

  /** Returns one value for each run; throws {@link EvaluationException}. */
  public List<JsonNode> find(@Nullable ParamRef reference, RuleContext context) {
    if (kind == null || reference == null) {
      return NONE;
    }
    StoredResources stored =
        new StoredResources(context.environment(), context.rule().policy().namespace());
    ApiResource resource = stored.kinds(kind.apiVersion(), kind.kind()).get(0);
    String namespace = namespaceOf(reference, resource, context.subject());
    List<JsonNode> found;
    if (reference.name().isEmpty()) {
      found = stored.list(resource, namespace, "", reference.selector());
    } else {
      stored.requireWithinReach(resource, namespace);
      JsonNode one =
          context
              .environment()
              .sources()
              .resource(resource.apiVersion(), resource.kind(), namespace, reference.name());
      found = one == null ? List.of() : List.of(one);
    }
    if (found.isEmpty() && !reference.mayBeMissing()) {
      throw new EvaluationException(
          "no params found for policy binding with `Deny` parameterNotFoundAction");
    }
    if (reference.name().isEmpty()
        && readsItems
        && !found.isEmpty()
        && !found.get(0).has("items")) {
      return List.of(Json.object().set("items", Json.array().addAll(found)));
    }
    return found;
  }

  private static String namespaceOf(ParamRef reference, ApiResource resource, Subject subject) {
    String stated = reference.namespace();
    if (!resource.isNamespaced()) {
      if (!stated.isEmpty()) {
        throw new EvaluationException(
            "paramRef.namespace must not be provided for a cluster-scoped `paramKind`");
      }
      return "";
    }
    if (stated.isEmpty() && (subject.namespace().isEmpty() || subject.isNamespace())) {
      throw new EvaluationException(
          "cannot use namespaced paramRef in policy binding that matches cluster-scoped resources");
    }
    return stated.isEmpty() ? subject.namespace() : stated;
  }
}
