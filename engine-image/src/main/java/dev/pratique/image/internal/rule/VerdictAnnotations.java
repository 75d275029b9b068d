package dev.pratique.image.internal.rule;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Rule;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The annotations in which the mutating pass reports on each image. They are output only: whatever
 * a resource brings is replaced. Not thread-safe.
 */
final class VerdictAnnotations {
  static final String OVERALL = "kyverno.io/verify-images";
  private static final String BY_RULE = "kyverno.io/verify-images-scoped";

  private final Map<String, String> overall = new TreeMap<>();
  private final Map<String, Map<String, Map<String, String>>> byPolicy = new TreeMap<>();

  void add(Rule rule, String image, Status status) {
    String word = status == Status.PASS ? "pass" : status == Status.SKIP ? "skip" : "fail";
    overall.merge(image, word, VerdictAnnotations::worse);
    byPolicy
        .computeIfAbsent(
            rule.policy().namespace().orElse("") + "/" + rule.policy().name(),
            key -> new TreeMap<>())
        .computeIfAbsent(rule.name(), key -> new TreeMap<>())
        .merge(image, word, VerdictAnnotations::worse);
  }

  JsonNode writeTo(JsonNode resource) {
    ObjectNode scoped = Json.object().put("version", 1);
    ObjectNode policies = scoped.putObject("policies");
    byPolicy.forEach(
        (policy, byRule) -> {
          ObjectNode rules = policies.putObject(policy);
          byRule.forEach((rule, images) -> rules.set(rule, json(images)));
        });
    return annotated(annotated(resource, OVERALL, json(overall)), BY_RULE, scoped);
  }

  private static JsonNode annotated(JsonNode resource, String name, JsonNode value) {
    return Json.with(
        resource,
        List.of("metadata", "annotations", name),
        TextNode.valueOf(JsonText.write(value)));
  }

  private static JsonNode json(Map<String, String> verdicts) {
    ObjectNode images = Json.object();
    verdicts.forEach(images::put);
    return images;
  }

  private static String worse(String earlier, String later) {
    return earlier.equals("fail") || later.equals("skip") ? earlier : later;
  }
}
