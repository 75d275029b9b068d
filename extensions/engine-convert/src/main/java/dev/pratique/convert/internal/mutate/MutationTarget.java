package dev.pratique.convert.internal.mutate;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.match.Selectors;
import dev.pratique.convert.internal.query.Lookups;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.query.Templates;
import dev.pratique.convert.internal.value.Items;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.classic.model.TargetSpec;
import dev.pratique.internal.patch.MergeSchema;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;

/**
 * One entry of {@code mutate.targets}.
 *
 * @param resources finds the stored resources
 * @param object is each of them in turn
 */
public record MutationTarget(
    Cel resources, Place object, MergeSchema schema, ArrayNode resourceRules) {
  public static MutationTarget of(TargetSpec target, Scope scope) {
    String apiVersion = target.apiVersion().text();
    String kind = target.kind().text();
    if (!(apiVersion + kind).matches("[\\w./-]+")
        || !kind.matches("\\w+")
        || apiVersion.isEmpty()
        || target.uid().hasContent()) {
      throw UnconvertibleException.at(
          target.source(),
          "only a target with a fixed `apiVersion` and `kind`, and no subresource or `uid`, is converted",
          "write `targetMatchConstraints` by hand");
    }
    String plural = scope.draft().schemas().kinds().pluralOf(KindCatalog.groupOf(apiVersion), kind);
    Value namespace =
        target.namespace().hasContent() ? Templates.of(target.namespace(), scope) : Value.of("");
    Value name = target.name().hasContent() ? Templates.of(target.name(), scope) : Value.of("*");
    Lookups lookups = new Lookups(scope);
    boolean isNamespaced =
        !KindCatalog.isBuiltInAndClusterScoped(apiVersion, kind)
            && scope.draft().namespace().isEmpty();
    boolean namesOne =
        name.type().isWord()
            && namespace.type().isWord()
            && (target.namespace().hasContent() || !isNamespaced)
            && target.selector().isEmpty();
    Cel resources;
    Value sample;
    if (namesOne) {
      sample =
          Value.of(lookups.get("target", apiVersion, plural, namespace.orError(), name.orError()));
      resources = sample.cel();
    } else {
      Items stored =
          Items.of(
              lookups.list(
                  plural,
                  apiVersion,
                  plural,
                  namespace.type().isWord() ? namespace.orError() : Cel.of("")),
              scope.locals());
      sample = stored.sample();
      resources =
          stored
              .filter(
                  each ->
                      isSelected(
                          each.place().field("metadata").asPresent(),
                          name,
                          namespace,
                          target,
                          scope))
              .list();
    }
    ArrayNode rules = Json.array();
    ObjectNode rule = rules.addObject();
    rule.putArray("apiGroups").add(KindCatalog.groupOf(apiVersion));
    rule.putArray("apiVersions").add(KindCatalog.versionOf(apiVersion));
    rule.putArray("resources").add(plural);
    Place object = Place.of(Cel.name("object"), sample.type(), sample.origin(), Place.RESOURCE);
    return new MutationTarget(
        scope.draft().variables().inlined(resources),
        object,
        MergeSchema.of(apiVersion, kind),
        rules);
  }

  private static Cel isSelected(
      Place metadata, Value name, Value namespace, TargetSpec target, Scope scope) {
    if (name.cel().isText()) {
      metadata.field("name").origin().note(name.cel().textValue());
    }
    return Wildcards.matches(metadata.field("name").plain(), name)
        .and(
            namespace.type().isWord()
                ? Cel.TRUE
                : Wildcards.matches(metadata.field("namespace").plain(), namespace))
        .and(
            target
                .selector()
                .map(
                    selector ->
                        Selectors.selects(selector, metadata.field("labels"), scope.locals()))
                .orElse(Cel.TRUE));
  }
}
