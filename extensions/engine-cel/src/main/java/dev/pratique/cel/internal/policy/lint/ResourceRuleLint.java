package dev.pratique.cel.internal.policy.lint;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.pratique.cel.internal.language.References;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.MatchResources;
import dev.pratique.cel.internal.policy.model.ResourceRule;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.Spelling;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.value.kind.PodControllers;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds entries of {@code resourceRules} that match nothing, and the type of what the others match.
 */
record ResourceRuleLint(ResourceSchemas schemas) {
  /** Kubernetes has removed this group, and policies name it to keep it from being used. */
  private static final String RETIRED_GROUP = "extensions";

  void check(MatchResources match) {
    for (ResourceRule rule : Iterables.concat(match.rules(), match.exclusions())) {
      for (Field resource : rule.source().get("resources").elements()) {
        check(rule, resource, Splitter.on('/').splitToList(resource.text()).get(0));
      }
    }
  }

  private void check(ResourceRule rule, Field resource, String plural) {
    List<ApiResource> all = schemas.kinds().all();
    List<ApiResource> inGroups =
        all.stream()
            .filter(
                kind ->
                    rule.groups().contains(kind.group())
                        || rule.groups().contains(ResourceRule.ANY))
            .toList();
    if (plural.equals(ResourceRule.ANY)
        || inGroups.stream().anyMatch(kind -> kind.plural().equals(plural))) {
      return;
    }
    // The group of a custom resource has a dot, and one that is not known here may have any
    // resource.
    boolean knowsAllGroups =
        rule.groups().stream()
            .allMatch(
                group ->
                    group.contains(".")
                        ? inGroups.stream()
                            .anyMatch(
                                kind ->
                                    kind.group().equals(group)
                                        && !schemas
                                            .typeOf(kind.apiVersion(), kind.kind())
                                            .isUnknown())
                        : !group.equals(ResourceRule.ANY) && !group.equals(RETIRED_GROUP));
    Optional<ApiResource> ofKind =
        Stream.concat(inGroups.stream(), all.stream())
            .filter(
                kind ->
                    kind.kind().equalsIgnoreCase(plural) || kind.plural().equalsIgnoreCase(plural))
            .findFirst();
    if (!plural.equals(plural.toLowerCase(Locale.ROOT))
        || (knowsAllGroups && ofKind.isPresent() && !ofKind.get().plural().equals(plural))) {
      resource.warning(
          Code.UNKNOWN_KIND,
          "`" + plural + "` is not the name of a resource, so it matches nothing",
          "write the plural in lower case"
              + ofKind.map(kind -> ": `" + kind.plural() + "`").orElse(""));
    } else if (knowsAllGroups && ofKind.isPresent()) {
      resource.warning(
          Code.UNKNOWN_KIND,
          "`" + plural + "` is in none of the entry's `apiGroups`, so it matches nothing",
          "add the group `\"" + ofKind.get().group() + "\"`");
    } else if (knowsAllGroups) {
      // With no likeness to a known one, it may be a resource that Kubernetes has added or removed.
      Spelling.nearest(plural, inGroups.stream().map(ApiResource::plural).toList())
          .ifPresent(
              meant ->
                  resource.warning(
                      Code.UNKNOWN_KIND,
                      "there is no resource `" + plural + "`, so it matches nothing",
                      "try `" + meant + "`"));
    }
  }

  /** Returns the type of {@code object} in the requests that some rules match. */
  FieldType typeOf(List<ResourceRule> rules) {
    List<FieldType> types = new ArrayList<>();
    for (ResourceRule rule : rules) {
      for (ResourceRule.Resource resource : rule.resources()) {
        List<ApiResource> kinds =
            schemas.kinds().all().stream()
                .filter(
                    kind ->
                        kind.plural().equals(resource.plural())
                            && rule.coversApi(kind.group(), kind.version()))
                .toList();
        types.add(schemas.typeOf(kinds, resource.subresource()));
      }
    }
    return FieldType.anyOf(types);
  }

  /**
   * A policy that names a controller beside {@code pods} gets no autogen, and has to tell them
   * apart.
   */
  void checkControllers(MatchResources match, List<CelText> expressions) {
    if (match.rules().stream().noneMatch(rule -> rule.covers("", "v1", "pods", ""))
        || expressions.stream()
            .anyMatch(
                each ->
                    Stream.of("emplate", "kind", "request.resource")
                        .anyMatch(each.text()::contains))) {
      return;
    }
    List<String> read =
        expressions.stream()
            .flatMap(each -> References.free(each.text()).stream())
            .map(References.Reference::path)
            .filter(path -> path.size() > 2 && path.subList(0, 2).equals(List.of("object", "spec")))
            .map(path -> path.get(2))
            .toList();
    for (ResourceRule rule : match.rules()) {
      for (Field resource : rule.source().get("resources").elements()) {
        PodControllers.ofPlural(resource.text())
            .filter(controller -> rule.coversApi(controller.group(), "v1"))
            .ifPresent(
                controller -> {
                  FieldType spec =
                      schemas
                          .typeOf(
                              schemas.kinds().byKind(controller.group(), controller.kind()).stream()
                                  .toList())
                          .field("spec")
                          .orElse(FieldType.UNKNOWN);
                  if (!read.isEmpty()
                      && read.stream().allMatch(name -> spec.field(name).isEmpty())) {
                    resource.warning(
                        Code.SUSPICIOUS,
                        "a "
                            + controller.kind()
                            + " has no `spec."
                            + read.get(0)
                            + "`, which the policy reads",
                        "read its Pod from `object."
                            + String.join(".", controller.templatePath())
                            + "`, or name only `pods` and leave it to autogen");
                  }
                });
      }
    }
  }
}
