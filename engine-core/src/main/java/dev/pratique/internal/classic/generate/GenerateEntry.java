package dev.pratique.internal.classic.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.ResourceChange;
import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.RuleContext;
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
import java.util.function.Function;

/** What a {@code generate}, or one entry of its {@code foreach}, makes. Immutable. */
final class GenerateEntry {

  private static final List<String> SET_BY_THE_SERVER =
      List.of("uid", "selfLink", "creationTimestamp", "managedFields");

  /** A field of the entry, whose variables are substituted for each trigger or element. */
  private record Part(String field, Template template) {
    JsonNode value(Scope scope) {
      try {
        return template.render(scope);
      } catch (EvaluationException e) {
        throw new EvaluationException("variable substitution failed: " + e.getMessage());
      }
    }

    String text(Scope scope) {
      JsonNode value = value(scope);
      if (!value.isTextual() && !Json.isAbsent(value)) {
        throw new EvaluationException("the `" + field + "` in `generate` is no text");
      }
      return value.asText("");
    }
  }

  /** What to generate and where, with the variables substituted. */
  private record Destination(String apiVersion, String kind, String namespace, String name) {}

  /** Makes the resources from data or from stored ones. */
  private interface Maker {
    List<ResourceChange> make(
        Destination wanted, Scope scope, StoredResources stored, RuleContext context);
  }

  private final Part apiVersion;
  private final Part kind;
  private final Part namespace;
  private final Part name;
  private final Maker maker;
  private final boolean synchronize;
  private final boolean outlivesPolicy;

  GenerateEntry(GenerationSpec.Entry entry, GenerationSpec generation, TemplateCompiler templates) {
    Function<Field, Part> parts =
        field -> new Part(field.key(), templates.compile(field, entry.source()));
    this.apiVersion = parts.apply(entry.apiVersion());
    this.kind = parts.apply(entry.kind());
    this.namespace = parts.apply(entry.namespace());
    this.name = parts.apply(entry.name());
    this.maker = maker(entry.content(), parts);
    this.synchronize = generation.synchronizes();
    // As in Kyverno, a single clone always stays when its policy goes.
    this.outlivesPolicy =
        !synchronize
            || generation.orphansOnPolicyDelete()
            || entry.content() instanceof GenerationSpec.Clone;
  }

  private Maker maker(GenerationSpec.Content content, Function<Field, Part> parts) {
    if (content instanceof GenerationSpec.Clone clone) {
      Part from = parts.apply(clone.namespace());
      Part named = parts.apply(clone.name());
      return (wanted, scope, stored, context) ->
          cloneOne(wanted, from.text(scope), named.text(scope), stored, context);
    }
    if (content instanceof GenerationSpec.CloneList list) {
      Part kinds = parts.apply(list.kinds().source());
      Part from = parts.apply(list.namespace());
      Optional<Part> selector = list.selector().map(labels -> parts.apply(labels.source()));
      return (wanted, scope, stored, context) ->
          cloneMany(
              wanted.namespace,
              Json.texts(kinds.value(scope)),
              from.text(scope),
              LabelSelector.of(selector.map(labels -> labels.value(scope)).orElseGet(Json::object)),
              stored,
              context);
    }
    Field tree = ((GenerationSpec.Data) content).tree();
    warnOfLabels(tree);
    Part data = parts.apply(tree);
    return (wanted, scope, stored, context) ->
        List.of(fromData(wanted, data.value(scope), stored, context));
  }

  private static void warnOfLabels(Field data) {
    for (Field label : data.get("metadata").get("labels").entries()) {
      if (!label.json().isTextual() && !label.json().isNull()) {
        label.warning(
            Code.SUSPICIOUS,
            "the label `" + label.key() + "` is no text, so Kyverno would leave out all the labels",
            "put the value between quotes");
      }
    }
  }

  /** Throws {@link EvaluationException} if a variable or a source cannot be had. */
  List<ResourceChange> generate(Scope scope, RuleContext context) {
    Destination wanted =
        new Destination(
            apiVersion.text(scope), kind.text(scope), namespace.text(scope), name.text(scope));
    StoredResources stored =
        new StoredResources(context.environment(), context.rule().policy().namespace());
    return maker.make(wanted, scope, stored, context);
  }

  private ResourceChange fromData(
      Destination wanted, JsonNode data, StoredResources stored, RuleContext context) {
    if (!data.isObject() && !Json.isAbsent(data)) {
      throw new EvaluationException("the `data` to generate is no map");
    }
    String ownKind = Json.text(data, "kind");
    ApiResource kind = kindOf(wanted, ownKind.isEmpty() ? wanted.kind : ownKind, stored);
    String namespace = wanted.namespace;
    stored.requireWithinReach(kind, namespace);
    JsonNode resource = placed(data, kind, namespace, wanted.name);
    return new GeneratedResource(
        context.rule(),
        labels(context).addTo(resource),
        Optional.empty(),
        synchronize,
        outlivesPolicy);
  }

  private List<ResourceChange> cloneOne(
      Destination wanted,
      String sourceNamespace,
      String sourceName,
      StoredResources stored,
      RuleContext context) {
    ApiResource kind = kindOf(wanted, wanted.kind, stored);
    String namespace = wanted.namespace;
    String name = wanted.name;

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
      String namespace,
      List<String> kinds,
      String sourceNamespace,
      LabelSelector selector,
      StoredResources stored,
      RuleContext context) {
    List<ResourceChange> clones = new ArrayList<>();
    for (String name : kinds) {
      ApiResource kind = kindOf(name, stored);
      stored.requireWithinReach(kind, namespace);
      for (JsonNode source : stored.list(kind, sourceNamespace, "", selector)) {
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
        Optional.of(source),
        synchronize,
        outlivesPolicy);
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

  private static ApiResource kindOf(Destination wanted, String kind, StoredResources stored) {
    if (kind.isEmpty() || Wildcard.isPattern(kind)) {
      throw new EvaluationException("`" + kind + "` is no kind to generate");
    }
    return stored.kinds(wanted.apiVersion, kind).get(0);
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
}
