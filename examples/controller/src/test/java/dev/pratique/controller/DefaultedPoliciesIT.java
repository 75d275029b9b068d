package dev.pratique.controller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.AdmissionEndpoint;
import dev.pratique.kubernetes.Exclusions;
import dev.pratique.kubernetes.PolicyWatcher;
import dev.pratique.testing.Corpus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every policy that Kyverno's end-to-end tests store is taken, as the API server fills it in. */
class DefaultedPoliciesIT extends SharedCluster {
  private static final Set<String> WRITES = Set.of("apply", "create");

  @Test
  void everyPolicyThatKyvernoAcceptsIsAccepted() throws Exception {
    Map<JsonNode, Path> accepted = new LinkedHashMap<>();
    try (Stream<Path> files = Files.walk(Corpus.path("kyverno-1.19/e2e"))) {
      for (Path test : files.filter(it -> it.endsWith("chainsaw-test.yaml")).sorted().toList()) {
        storedBy(test)
            .forEach(file -> policiesIn(file).forEach(policy -> accepted.put(policy, file)));
      }
    }
    // Many are about kinds that their tests define, which the running controller would look for.
    AdmissionEndpoint endpoint =
        AdmissionEndpoint.builder(
                PolicyWatcher.of(Manifests.trees(List.of()), PolicyEngine.create()),
                Exclusions.forControllerIn("pratique"))
            .build();
    List<String> refused = new ArrayList<>();
    replica.terminate();
    try {
      for (JsonNode policy : accepted.keySet()) {
        ObjectNode review = TestCluster.JSON.createObjectNode();
        review.putObject("request").put("uid", "u").set("object", defaulted(policy));
        AdmissionEndpoint.Reply reply =
            endpoint.answer("/policies", "30s", TestCluster.JSON.writeValueAsBytes(review));
        if (!reply.allowed() || reply.shed()) {
          refused.add(accepted.get(policy) + ": " + new String(reply.body(), UTF_8));
        }
      }
    } finally {
      replica.start().awaitReady();
    }

    assertThat(refused).isEmpty();
    assertThat(accepted).hasSizeGreaterThan(600);
    System.out.println(accepted.size() + " documents were accepted");
  }

  /** Returns the files that a test writes without expecting anything but success. */
  private static List<Path> storedBy(Path test) {
    List<String> names = new ArrayList<>();
    for (JsonNode step : Manifests.of(test).read().get(0).tree().at("/spec/steps")) {
      if (step.at("/use/template").asText().endsWith("create-policy.yaml")) {
        names.addAll(step.at("/use/with/bindings").findValuesAsText("value"));
      }
      for (JsonNode operation : step.path("try")) {
        WRITES.stream()
            .map(operation::path)
            .filter(it -> it.has("file") && !it.has("expect"))
            .forEach(it -> names.add(it.path("file").asText()));
      }
    }
    return names.stream().map(test::resolveSibling).filter(Files::isRegularFile).toList();
  }

  private static List<JsonNode> policiesIn(Path file) {
    return Manifests.of(file).read().stream()
        .map(Manifest::tree)
        .filter(it -> it.path("apiVersion").asText().matches("(policies\\.)?kyverno\\.io/.*"))
        .toList();
  }

  private static JsonNode defaulted(JsonNode policy) {
    String kind = policy.path("kind").asText();
    boolean namespaced = kind.matches("Policy|CleanupPolicy|PolicyException|Namespaced.*");
    String path =
        "/apis/%s/%s%ss"
            .formatted(
                policy.path("apiVersion").asText(),
                namespaced ? "namespaces/prod/" : "",
                kind.toLowerCase(Locale.ROOT).replaceFirst("y$", "ie"));
    ObjectNode sent = policy.deepCopy();
    // The tests fill in some names when they run, and make their own namespaces.
    sent.withObject("/metadata")
        .put("name", "rehearsed")
        .remove(List.of("namespace", "resourceVersion"));
    ObjectNode stored = (ObjectNode) cluster.must("POST", path + DRY_RUN, sent.toString());
    if (namespaced) {
      stored
          .withObject("/metadata")
          .put("namespace", policy.at("/metadata/namespace").asText("prod"));
    }
    return stored;
  }
}
