package dev.pratique.kubernetes.internal.background.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the settings of a generate or mutate-existing rule that only a controller acts on. */
record RuleSettings(Rule rule) {
  private JsonNode spec() {
    return rule.policy().manifest().tree().path("spec");
  }

  private boolean evaluation(String setting) {
    return spec().path("evaluation").path(setting).path("enabled").asBoolean();
  }

  boolean synchronizes() {
    return rule.type() == Rule.Type.GENERATE
        && (rule.definition().at("/generate/synchronize").asBoolean() || evaluation("synchronize"));
  }

  /** Returns whether stored resources count as triggers, whenever they were created. */
  boolean appliesToExisting() {
    if (rule.type() == Rule.Type.GENERATE) {
      return rule.definition()
          .at("/generate/generateExisting")
          .asBoolean(
              spec().path("generateExisting").asBoolean()
                  || spec().path("generateExistingOnPolicyUpdate").asBoolean()
                  || evaluation("generateExisting"));
    }
    return rule.definition()
        .at("/mutate/mutateExistingOnPolicyUpdate")
        .asBoolean(
            spec().path("mutateExistingOnPolicyUpdate").asBoolean()
                || evaluation("mutateExisting"));
  }

  boolean skipsOwnWrites() {
    return rule.definition().path("skipBackgroundRequests").asBoolean(true);
  }

  boolean usesServerSideApply() {
    return spec().path("useServerSideApply").asBoolean();
  }

  /** Returns a hash that changes with the rule's policy. */
  String version() {
    return Trees.hash(spec());
  }

  /**
   * Returns what the rule clones, so that sources are noticed before they exist. An empty name
   * stands for any; sources that depend on variables are only known once they have been cloned.
   */
  List<Ref> cloneSources(Catalog catalog) {
    JsonNode generate = rule.definition().path("generate");
    List<JsonNode> clauses = new ArrayList<>(List.of(generate));
    generate.path("foreach").forEach(clauses::add);
    List<Ref> sources = new ArrayList<>();
    for (JsonNode clause : clauses) {
      JsonNode clone = clause.path("clone");
      if (clone.hasNonNull("name")) {
        String kind = clause.path("apiVersion").asText("") + "/" + clause.path("kind").asText();
        source(catalog, kind, clone).ifPresent(sources::add);
      }
      for (JsonNode kind : clause.at("/cloneList/kinds")) {
        source(catalog, kind.asText(), clause.path("cloneList")).ifPresent(sources::add);
      }
    }
    return sources;
  }

  private static Optional<Ref> source(Catalog catalog, String qualifiedKind, JsonNode place) {
    String namespace = place.path("namespace").asText("");
    String name = place.path("name").asText("");
    if (namespace.contains("{{") || name.contains("{{")) {
      return Optional.empty();
    }
    String suffix = qualifiedKind.startsWith("/") ? qualifiedKind : "/" + qualifiedKind;
    return catalog.resources().stream()
        .filter(kind -> ("/" + kind.apiVersion() + "/" + kind.kind()).endsWith(suffix))
        .findFirst()
        .map(it -> new Ref(it.apiVersion(), it.kind(), it.isNamespaced() ? namespace : "", name));
  }
}
