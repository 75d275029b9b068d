package dev.pratique.convert.internal.suite;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.json.Json;

/** The parts of a {@code kyverno-test.yaml} that both kinds of suite write. */
final class TestFormat {
  static final String FILE = "kyverno-test.yaml";

  /** Leads from a suite's folder to the policies. */
  static final String UP = "../../../";

  private TestFormat() {}

  static ObjectNode suite(String name) {
    ObjectNode suite =
        Json.object().put("apiVersion", "cli.kyverno.io/v1alpha1").put("kind", "Test");
    suite.putObject("metadata").put("name", name);
    return suite;
  }

  /** Returns the start of an expectation about a policy of a CEL kind. */
  static ObjectNode expectation(JsonNode policy) {
    return Json.object()
        .put("policy", policy.at("/metadata/name").asText())
        .put("is" + Json.text(policy, "kind").replace("Namespaced", ""), true);
  }

  static boolean isPolicy(JsonNode document) {
    return !Json.text(document, "kind").equals("PolicyException");
  }
}
