package dev.pratique.offline.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Incubating;
import dev.pratique.Manifest;
import dev.pratique.internal.document.schema.SchemaCheck;
import dev.pratique.internal.value.json.Json;

/**
 * Tells policies from the resources, tests and charts that share their folders, as in {@code
 * Manifests.of(folder).filter(PolicyDocuments::isPolicy)}. Thread-safe.
 */
@Incubating
public final class PolicyDocuments {
  private PolicyDocuments() {}

  /**
   * Returns whether a document is meant as a policy, an exception or a binding. One with a misspelt
   * kind or version counts, so that compiling it reports the slip.
   */
  public static boolean isPolicy(Manifest manifest) {
    JsonNode document = manifest.tree();
    String apiVersion = Json.text(document, "apiVersion");
    String kind = Json.text(document, "kind");
    if (apiVersion.startsWith("kyverno.io/") || apiVersion.startsWith("policies.kyverno.io/")) {
      return true;
    }
    // Other projects have a kind `Policy` too.
    if (kind.equals("Policy") || kind.isEmpty()) {
      return document.path("spec").path("rules").path(0).has("match");
    }
    return SchemaCheck.knowsKind(kind);
  }
}
