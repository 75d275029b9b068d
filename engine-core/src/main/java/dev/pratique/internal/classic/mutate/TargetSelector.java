package dev.pratique.internal.classic.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.change.Target;
import dev.pratique.internal.extension.match.LabelSelector;
import dev.pratique.internal.extension.match.StoredResources;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The fields of an entry of {@code targets} that say which resources it means. Immutable. */
final class TargetSelector {
  private final Template fields;
  private final String index;

  TargetSelector(Field entry, Toolchain toolchain) {
    ObjectNode own = Json.shallowCopy(entry.json()).remove(List.of("context", "preconditions"));
    own.properties().removeIf(field -> field.getValue().isNull());
    this.fields = toolchain.templates().compile(entry.rewritten(own));
    this.index = entry.key();
  }

  /** Throws {@link EvaluationException} if the targets cannot be had. */
  List<Target> find(RuleContext context) {
    JsonNode wanted;
    try {
      wanted = fields.render(context.scope());
    } catch (EvaluationException e) {
      throw new EvaluationException(
          "failed to substitute variables in target[" + index + "]: " + e.getMessage());
    }
    Optional<String> confinedTo = context.rule().policy().namespace();
    StoredResources stored = new StoredResources(context.environment(), confinedTo);
    String namespace = confinedTo.orElse(text(wanted, "namespace"));
    String name = text(wanted, "name");
    String uid = text(wanted, "uid");
    LabelSelector selector = LabelSelector.of(wanted.path("selector"));
    String[] kindAndSubresource = text(wanted, "kind").replace('.', '/').split("/", 2);
    String subresource = kindAndSubresource.length > 1 ? kindAndSubresource[1] : "";

    List<ApiResource> kinds = stored.kinds(text(wanted, "apiVersion"), kindAndSubresource[0]);
    boolean namesOne = kinds.size() == 1 && isLiteral(namespace) && isLiteral(name);
    List<Target> targets = new ArrayList<>();
    for (ApiResource kind : kinds) {
      for (JsonNode resource :
          namesOne
              ? List.of(stored.get(kind, namespace, name))
              : stored.list(kind, namespace, name, selector)) {
        JsonNode metadata = resource.path("metadata");
        if (selector.matches(metadata.path("labels"))
            && (uid.isEmpty() || uid.equals(Json.text(metadata, "uid")))) {
          targets.add(Target.of(resource, subresource));
        }
      }
    }
    return targets;
  }

  private static boolean isLiteral(String name) {
    return !name.isEmpty() && !Wildcard.isPattern(name);
  }

  // A name that a variable left null must not turn into "any name".
  private String text(JsonNode wanted, String field) {
    JsonNode value = wanted.path(field);
    if (!value.isTextual() && !value.isMissingNode()) {
      throw new EvaluationException("`" + field + "` of target[" + index + "] is no text");
    }
    return value.asText();
  }
}
