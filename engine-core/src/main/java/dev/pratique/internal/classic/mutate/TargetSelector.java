package dev.pratique.internal.classic.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.internal.classic.model.TargetSpec;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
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
import org.jspecify.annotations.Nullable;

/** The fields of an entry of {@code targets} that say which resources it means. Immutable. */
final class TargetSelector {
  private final String index;
  private final Part apiVersion;
  private final Part kind;
  private final Part namespace;
  private final Part name;
  private final Part uid;
  private final @Nullable Template selector;

  /** One of the entry's texts; it has no template if it was left out. */
  private record Part(String field, @Nullable Template template) {
    static Part compile(Field text, TargetSpec target, TemplateCompiler templates) {
      return new Part(
          text.key(), text.isPresent() ? templates.compile(text, target.source()) : null);
    }
  }

  TargetSelector(TargetSpec target, ClassicToolchain toolchain) {
    TemplateCompiler templates = toolchain.templates();
    this.index = target.index();
    this.apiVersion = Part.compile(target.apiVersion(), target, templates);
    this.kind = Part.compile(target.kind(), target, templates);
    this.namespace = Part.compile(target.namespace(), target, templates);
    this.name = Part.compile(target.name(), target, templates);
    this.uid = Part.compile(target.uid(), target, templates);
    this.selector =
        target
            .selector()
            .map(labels -> templates.compile(labels.source(), target.source()))
            .orElse(null);
  }

  /** Throws {@link EvaluationException} if the targets cannot be had. */
  List<Target> find(ClassicContext context) {
    Scope scope = context.scope();
    Optional<String> confinedTo = context.rule().policy().namespace();
    StoredResources stored = new StoredResources(context.environment(), confinedTo);
    String namespace = confinedTo.orElse(text(this.namespace, scope));
    String name = text(this.name, scope);
    String uid = text(this.uid, scope);
    LabelSelector selector = LabelSelector.of(render(this.selector, scope));
    String[] kindAndSubresource = text(this.kind, scope).replace('.', '/').split("/", 2);
    String subresource = kindAndSubresource.length > 1 ? kindAndSubresource[1] : "";

    List<ApiResource> kinds = stored.kinds(text(apiVersion, scope), kindAndSubresource[0]);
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
  private String text(Part part, Scope scope) {
    JsonNode value = render(part.template, scope);
    if (!value.isTextual() && !value.isMissingNode()) {
      throw new EvaluationException("`" + part.field + "` of target[" + index + "] is no text");
    }
    return value.asText();
  }

  private JsonNode render(@Nullable Template template, Scope scope) {
    try {
      return template == null ? MissingNode.getInstance() : template.render(scope);
    } catch (EvaluationException e) {
      throw new EvaluationException(
          "failed to substitute variables in target[" + index + "]: " + e.getMessage());
    }
  }
}
