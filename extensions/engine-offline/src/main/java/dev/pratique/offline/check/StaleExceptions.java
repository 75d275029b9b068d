package dev.pratique.offline.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.pratique.Diagnostic;
import dev.pratique.Manifest;
import dev.pratique.Policy;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.List;
import java.util.function.Consumer;

/** Finds the classic exceptions that stopped working when their policy became a CEL one. */
final class StaleExceptions {
  private StaleExceptions() {}

  static void report(
      List<Manifest> documents, List<Policy> policies, Consumer<Diagnostic> problems) {
    List<Manifest> exceptions =
        documents.stream()
            .filter(each -> Json.text(each.tree(), "kind").equals("PolicyException"))
            .toList();
    for (Manifest exception : exceptions) {
      Field root = Field.of(exception, problems);
      for (Field entry : root.get("spec").get("exceptions").elements()) {
        policies.stream()
            .filter(policy -> replaces(policy, entry, policies))
            .filter(
                policy ->
                    exceptions.stream()
                        .noneMatch(other -> succeeds(other.tree(), exception.tree(), policy)))
            .findFirst()
            .ifPresent(
                policy ->
                    entry
                        .get("policyName")
                        .warning(
                            Code.SUSPICIOUS,
                            "this exception does not apply to "
                                + policy.kind()
                                + " `"
                                + policy.name()
                                + "`, which has taken the place of what it names",
                            "write a PolicyException of `policies.kyverno.io` with `policyRefs`; `pratique convert` does, given the classic policy too"));
      }
    }
  }

  private static boolean replaces(Policy policy, Field entry, List<Policy> all) {
    String named = entry.get("policyName").text();
    if (!isCel(policy)) {
      return false;
    }
    String source = policy.annotations().get("pratique.dev/source-policy");
    if (source == null) {
      return policy.qualifiedName().equals(named)
          && all.stream().noneMatch(other -> !isCel(other) && other.qualifiedName().equals(named));
    }
    List<Wildcard> rules =
        Wildcard.all(
            entry.get("ruleNames").texts().stream()
                .map(rule -> rule.replaceFirst("^autogen-(cronjob-)?", ""))
                .toList());
    return named.equals(policy.namespace().map(home -> home + "/").orElse("") + source)
        && Splitter.on(',')
            .splitToStream(policy.annotations().getOrDefault("pratique.dev/source-rules", ""))
            .anyMatch(rule -> Wildcard.anyMatches(rules, rule));
  }

  private static boolean isCel(Policy policy) {
    return policy.apiVersion().startsWith("policies.kyverno.io/");
  }

  /** A converted exception keeps the name of the classic one, or begins with it. */
  private static boolean succeeds(JsonNode other, JsonNode classic, Policy policy) {
    return other.at("/metadata/name").asText().startsWith(classic.at("/metadata/name").asText())
        && other.at("/spec/policyRefs").findValuesAsText("name").contains(policy.name());
  }
}
