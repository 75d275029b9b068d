package dev.pratique.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.internal.schema.SchemaCheck;
import dev.pratique.internal.value.Json;
import java.util.function.Consumer;

/** Tells policies from the resources, tests and charts that share their folders. */
public final class PolicyDocuments {
  private PolicyDocuments() {}

  /**
   * Returns whether a document is meant as a policy, an exception or a binding. One with a misspelt
   * kind or version counts, so that compiling it reports the slip.
   */
  public static boolean isPolicy(JsonNode document) {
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

  /** Returns the documents that are policies, and gives each of the others to a consumer. */
  public static Manifests among(Manifests all, Consumer<Manifest> others) {
    return (limits, documents, problems) ->
        all.read(
            limits,
            document -> (isPolicy(document.tree()) ? documents : others).accept(document),
            problems);
  }
}
