package dev.pratique.internal.classic.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Explanation;
import dev.pratique.ResourceChange;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.internal.extension.change.GeneratedResource;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.extension.match.LabelSelector;
import dev.pratique.internal.extension.match.StoredResources;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a {@code generate}, or one entry of its {@code foreach}, makes. Immutable. */
final class Generation {
  private static final List<String> OWN_FIELDS =
      List.of("apiVersion", "kind", "name", "namespace", "data", "clone", "cloneList");
  private static final List<String> SET_BY_THE_SERVER =
      List.of("uid", "selfLink", "creationTimestamp", "managedFields");

  private final Template fields;
  private final boolean clonesOne;
  private final boolean clonesMany;
  private final boolean synchronize;
  private final boolean orphan;

  /** Compiles {@code generate} itself or an entry below it. */
  Generation(Field owner, Field generate, Toolchain toolchain) {
    JsonNode own = Json.shallowCopy(owner.json()).retain(OWN_FIELDS);
    this.fields = toolchain.templates().compile(owner.rewritten(own));
    this.clonesOne = owner.get("clone").get("name").hasContent();
    this.clonesMany = owner.get("cloneList").get("kinds").hasContent();
    this.synchronize = generate.get("synchronize").booleanOr(false);
    this.orphan = generate.get("orphanDownstreamOnPolicyDelete").booleanOr(false);
  }

  /** Throws {@link EvaluationException} if a variable or a source cannot be had. */
  List<ResourceChange> generate(Scope scope, RuleContext context) {
    JsonNode wanted;
    try {
      wanted = fields.render(scope);
    } catch (EvaluationException e) {
      throw new EvaluationException("variable substitution failed: " + e.getMessage());
    }
    StoredResources stored =
        new StoredResources(context.environment(), context.rule().policy().namespace());
    if (clonesOne) {
      return cloneOne(wanted, stored, context);
    }
    return clonesMany
        ? cloneMany(wanted, stored, context)
        : List.of(fromData(wanted, stored, context));
  }

  private ResourceChange fromData(JsonNode wanted, StoredResources stored, RuleContext context) {
    JsonNode data = wanted.path("data");
    if (!data.isObject() && !Json.isAbsent(data)) {
      throw new EvaluationException("the `data` to generate is no map");
    }
    String ownKind = Json.text(data, "kind");
    ApiResource kind = kindOf(wanted, ownKind.isEmpty() ? text(wanted, "kind") : ownKind, stored);
    String namespace = text(wanted, "namespace");
    stored.requireWithinReach(kind, namespace);
    JsonNode resource = placed(data, kind, namespace, text(wanted, "name"));
    if (!GeneratedLabels.areValid(resource)) {
      context
          .environment()
          .trace()
          .step(
              Explanation.Kind.VARIABLE,
              "the labels %v are left out, because not all of them are text",
              resource.at("/metadata/labels"));
    }
    return new GeneratedResource(
        context.rule(),
        labels(context).addTo(resource),
        resource,
        Optional.empty(),
        synchronize,
        orphan || !synchronize);
  }

  private List<ResourceChange> cloneOne(
      JsonNode wanted, StoredResources stored, RuleContext context) {
    ApiResource kind = kindOf(wanted, text(wanted, "kind"), stored);
    String namespace = text(wanted, "namespace");
    String name = text(wanted, "name");
    String sourceNamespace = text(wanted.path("clone"), "namespace");
    String sourceName = text(wanted.path("clone"), "name");
    stored.requireWithinReach(kind, namespace);
    if (sourceName.isEmpty()) {
      throw new EvaluationException("the name of the resource to clone is empty");
    }
    if (namespace.equals(sourceNamespace) && name.equals(sourceName)) {
      return List.of();
    }
    JsonNode source;
    try {
      source = stored.get(kind, sourceNamespace, sourceName);
    } catch (EvaluationException e) {
      throw new EvaluationException("failed to read the resource to clone: " + e.getMessage());
    }
    return List.of(cloneOf(source, kind, namespace, name, context));
  }

  private List<ResourceChange> cloneMany(
      JsonNode wanted, StoredResources stored, RuleContext context) {
    JsonNode list = wanted.path("cloneList");
    String namespace = text(wanted, "namespace");
    LabelSelector selector = LabelSelector.of(list.path("selector"));
    List<ResourceChange> clones = new ArrayList<>();
    for (String name : Json.texts(list.path("kinds"))) {
      ApiResource kind = kindOf(name, stored);
      stored.requireWithinReach(kind, namespace);
      for (JsonNode source : stored.list(kind, text(list, "namespace"), "", selector)) {
        JsonNode metadata = source.path("metadata");
        if (kind.isNamespaced() && !Json.text(metadata, "namespace").equals(namespace)) {
          clones.add(cloneOf(source, kind, namespace, Json.text(metadata, "name"), context));
        }
      }
    }
    return clones;
  }

  private ResourceChange cloneOf(
      JsonNode source, ApiResource kind, String namespace, String name, RuleContext context) {
    ObjectNode metadata = Json.shallowCopy(source.path("metadata")).remove(SET_BY_THE_SERVER);
    if (!Json.text(metadata, "namespace").equals(namespace)) {
      // An owner has to be in the same namespace, or the copy is collected as garbage.
      metadata.remove("ownerReferences");
    }
    JsonNode copy =
        placed(Json.shallowCopy(source).set("metadata", metadata), kind, namespace, name);
    return new GeneratedResource(
        context.rule(),
        labels(context).source(source).addTo(copy),
        copy,
        Optional.of(source),
        synchronize,
        true);
  }

  private static GeneratedLabels labels(RuleContext context) {
    return new GeneratedLabels().rule(context.rule()).trigger(context.subject());
  }

  private static JsonNode placed(
      JsonNode content, ApiResource kind, String namespace, String name) {
    ObjectNode metadata = Json.object().put("name", name).put("namespace", namespace);
    metadata.properties().removeIf(field -> field.getValue().asText().isEmpty());
    metadata.setAll(
        Json.shallowCopy(content.path("metadata"))
            .remove(List.of("name", "namespace", "resourceVersion")));
    if (name.isEmpty() && Json.text(metadata, "generateName").isEmpty()) {
      throw new EvaluationException("the " + kind.kind() + " to generate has no name");
    }
    ObjectNode resource = Json.object().put("apiVersion", kind.apiVersion());
    resource.put("kind", kind.kind()).set("metadata", metadata);
    content.properties().forEach(field -> resource.putIfAbsent(field.getKey(), field.getValue()));
    return resource;
  }

  private static ApiResource kindOf(JsonNode wanted, String kind, StoredResources stored) {
    if (kind.isEmpty() || Wildcard.isPattern(kind)) {
      throw new EvaluationException("`" + kind + "` is no kind to generate");
    }
    return stored.kinds(text(wanted, "apiVersion"), kind).get(0);
  }

  private static ApiResource kindOf(String name, StoredResources stored) {
    KindSelector kind =
        KindSelector.parse(name)
            .filter(
                parsed -> parsed.kind().isLiteral() && parsed.subresource().toString().isEmpty())
            .orElseThrow(() -> new EvaluationException("`" + name + "` is no kind to clone"));
    int slash = name.lastIndexOf('/');
    return stored.kinds(name.substring(0, Math.max(0, slash)), kind.kind().toString()).get(0);
  }

  private static String text(JsonNode parent, String field) {
    JsonNode value = parent.path(field);
    if (!value.isTextual() && !Json.isAbsent(value)) {
      throw new EvaluationException("the `" + field + "` in `generate` is no text");
    }
    return Json.text(parent, field);
  }
}
