package dev.pratique.offline.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Position;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import dev.pratique.internal.document.schema.SchemaCheck;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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

  /**
   * Returns the policy documents in several sources. One that an earlier source had word for word
   * is left out, since a folder may be named both for its policies and for its resources.
   */
  public static Manifests among(Manifests... sources) {
    return (limits, documents, problems) -> {
      Set<JsonNode> earlier = new HashSet<>();
      for (Manifests source : sources) {
        List<JsonNode> own = new ArrayList<>();
        source
            .filter(document -> isPolicy(document) && !earlier.contains(document.tree()))
            .read(limits, documents.andThen(document -> own.add(document.tree())), problems);
        earlier.addAll(own);
      }
    };
  }

  /** Returns the error for a run that was given no policy. */
  public static Diagnostic noneFound() {
    return Problem.error(
        Code.UNREADABLE_FILE,
        Position.of("<policies>", 0, 0),
        "there is no policy among the documents",
        "check the paths of the policies");
  }
}
