package dev.pratique.cel.internal.policy.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.MatchResources;
import dev.pratique.cel.internal.policy.model.ResourceRule;
import dev.pratique.cel.internal.policy.model.TargetSpec;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.change.Target;
import dev.pratique.internal.extension.match.StoredResources;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the stored resources that {@code targetMatchConstraints} select. Immutable. */
final class Targets {
  private final MatchResources constraints;
  private final @Nullable Expression expression;

  Targets(TargetSpec spec, ExpressionCompiler compiler) {
    CelText written = spec.expression();
    this.constraints = spec.match();
    this.expression = written == null ? null : compiler.compile(written);
  }

  /** Throws {@link EvaluationException} or {@link CelException} if they cannot be had. */
  List<Target> find(Run trigger) {
    RuleContext context = trigger.context();
    StoredResources stored =
        new StoredResources(context.environment(), context.rule().policy().namespace());
    return expression == null
        ? listed(stored, context)
        : computed(expression.json(trigger), stored, context);
  }

  private List<Target> computed(JsonNode value, StoredResources stored, RuleContext context) {
    JsonNode items =
        value.path("metadata").hasNonNull("name") ? MissingNode.getInstance() : value.path("items");
    List<Target> targets = new ArrayList<>();
    for (JsonNode resource :
        value.isArray() || value.isNull() ? value : items.isArray() ? items : List.of(value)) {
      if (Json.text(resource, "kind").isEmpty() || Json.text(resource, "apiVersion").isEmpty()) {
        throw new EvaluationException("the target expression gave something other than resources");
      }
      ApiResource kind =
          stored.kinds(Json.text(resource, "apiVersion"), Json.text(resource, "kind")).get(0);
      stored.requireWithinReach(kind, Json.text(resource.path("metadata"), "namespace"));
      String subresource =
          constraints.rules().isEmpty() ? "" : subresourceOf(kind, resource, context);
      if (subresource != null && isSelected(kind, subresource, resource, context)) {
        targets.add(Target.of(resource, subresource));
      }
    }
    return targets;
  }

  /** Returns what the first rule for a resource names of it, or null if there is no such rule. */
  private @Nullable String subresourceOf(ApiResource kind, JsonNode resource, RuleContext context) {
    for (ResourceRule rule : constraints.rules()) {
      for (ResourceRule.Resource path : rule.resources()) {
        if (covers(rule, kind, subresource(path), resource, context)) {
          return subresource(path);
        }
      }
    }
    return null;
  }

  private List<Target> listed(StoredResources stored, RuleContext context) {
    Optional<String> home = context.rule().policy().namespace();
    Set<Target> targets = new LinkedHashSet<>();
    for (ResourceRule rule : constraints.rules()) {
      for (ResourceRule.Resource path : rule.resources()) {
        for (ApiResource kind : kinds(rule, path, context)) {
          for (JsonNode resource :
              stored.list(kind, home.orElse(""), "", constraints.objectSelector())) {
            if (covers(rule, kind, subresource(path), resource, context)
                && isSelected(kind, subresource(path), resource, context)) {
              targets.add(Target.of(resource, subresource(path)));
            }
          }
        }
      }
    }
    return List.copyOf(targets);
  }

  private static List<ApiResource> kinds(
      ResourceRule rule, ResourceRule.Resource path, RuleContext context) {
    boolean isAny = path.plural().equals("*");
    Map<String, ApiResource> found = new LinkedHashMap<>();
    for (ApiResource kind : context.environment().settings().kinds().all()) {
      if ((isAny
              ? kind.isNamespaced() || context.rule().policy().namespace().isEmpty()
              : plurals(kind, context).contains(path.plural()))
          && rule.covers(kind.group(), kind.version(), plurals(kind, context), subresource(path))) {
        found.putIfAbsent(kind.group() + "/" + kind.kind(), kind);
      }
    }
    if (found.isEmpty()) {
      throw new EvaluationException(
          "no resource `"
              + path.plural()
              + "` is known in groups "
              + rule.groups()
              + " and versions "
              + rule.versions());
    }
    return List.copyOf(found.values());
  }

  private boolean isSelected(
      ApiResource kind, String subresource, JsonNode resource, RuleContext context) {
    JsonNode metadata = resource.path("metadata");
    if (constraints.exclusions().stream()
            .anyMatch(rule -> covers(rule, kind, subresource, resource, context))
        || !constraints.objectSelector().matches(metadata.path("labels"))) {
      return false;
    }
    boolean isNamespace = kind.kind().equals("Namespace") && kind.group().isEmpty();
    if (constraints.namespaceSelector().selectsEverything()
        || !(kind.isNamespaced() || isNamespace)) {
      return true;
    }
    JsonNode namespace =
        isNamespace
            ? resource
            : context.environment().sources().namespace(Json.text(metadata, "namespace"));
    return namespace != null
        && constraints.namespaceSelector().matches(namespace.path("metadata").path("labels"));
  }

  private static boolean covers(
      ResourceRule rule,
      ApiResource kind,
      String subresource,
      JsonNode resource,
      RuleContext context) {
    return rule.covers(kind.group(), kind.version(), plurals(kind, context), subresource)
        && rule.admits(Json.text(resource.path("metadata"), "name"), kind.isNamespaced());
  }

  private static List<String> plurals(ApiResource kind, RuleContext context) {
    return context.environment().settings().kinds().possiblePlurals(kind.group(), kind.kind());
  }

  private static String subresource(ResourceRule.Resource path) {
    return path.subresource().equals("*") ? "" : path.subresource();
  }
}
