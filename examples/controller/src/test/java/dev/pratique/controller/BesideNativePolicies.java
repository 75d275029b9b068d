package dev.pratique.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.math.Quantiles;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.testing.ControlPlane;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Compares, by a real API server's own clock, three ways to admit the same Pod: a file of
 * ValidatingPolicies as the API server's own policies, the same behind the controller, and a
 * webhook that says yes without reading. The argument is the file.
 */
public final class BesideNativePolicies {
  private static final String NATIVE = "native";
  private static final String OURS = "controller";
  private static final String FLOOR = "floor";
  private static final int ROUNDS = 9;
  private static final int PODS_PER_ROUND = 320;

  private BesideNativePolicies() {}

  public static void main(String[] arguments) throws Exception {
    List<JsonNode> policies =
        Manifests.of(Path.of(arguments[0])).read().stream().map(Manifest::tree).toList();
    Path folder = Files.createTempDirectory("policies");
    Path file = Files.writeString(folder.resolve("policies.yaml"), forController(policies));
    int port = Replica.freePort();
    try (ControlPlane plane = ControlPlane.start();
        AgreeingWebhook floor = new AgreeingWebhook();
        Replica replica =
            new Replica(
                    port,
                    List.of(
                        "--kubeconfig=" + plane.kubeconfig(),
                        "--policies=" + folder,
                        "--url=https://127.0.0.1:" + port))
                .asShipped()) {
      for (String namespace : List.of(NATIVE, OURS, FLOOR, "pratique")) {
        plane.kubectl("create", "namespace", namespace);
        plane.kubectl("create", "serviceaccount", "default", "-n", namespace);
      }
      plane.apply(asNative(policies) + registration(floor));
      PodCreations pods = new PodCreations(plane);
      plane.await("the native policies", () -> pods.deniesPrivileged(NATIVE));
      plane.await("the other webhook", () -> pods.time(FLOOR, 1, 1) != null && floor.calls() > 0);
      pods.time(FLOOR, 4, 10_000);

      replica.start().awaitReady();
      plane.await("the controller's webhook", () -> pods.deniesPrivileged(OURS));
      pods.time(OURS, 1, 200);
      double early = pods.time(OURS, 1, 300).webhookMicros();
      pods.time(OURS, 4, 10_000);

      double warm = compare(pods, 1);
      System.out.printf(
          Locale.ROOT, "a fresh replica's requests 200 to 500: %.2f of warm ones%n", early / warm);
      compare(pods, 32);
    } finally {
      Files.delete(file);
      Files.delete(folder);
    }
  }

  /** Takes turns in short rounds, so that a drifting machine treats all alike. */
  private static double compare(PodCreations pods, int clients) {
    Map<String, List<PodCreations.Times>> rounds = new LinkedHashMap<>();
    for (int i = 0; i < ROUNDS; i++) {
      for (String way : List.of(NATIVE, OURS, FLOOR)) {
        rounds
            .computeIfAbsent(way, unused -> new ArrayList<>())
            .add(pods.time(way, clients, PODS_PER_ROUND));
      }
    }
    double nativeMicros = median(rounds.get(NATIVE), PodCreations.Times::policyMicros);
    System.out.printf(Locale.ROOT, "%d clients%n", clients);
    rounds.forEach(
        (way, times) -> {
          double micros =
              way.equals(NATIVE) ? nativeMicros : median(times, PodCreations.Times::webhookMicros);
          List<Double> requests =
              times.stream().flatMap(it -> it.requestMillis().stream()).toList();
          System.out.printf(
              Locale.ROOT,
              "  %-10s admission %7.0f µs, %.3f of native; whole request p50 %.1f ms, p99 %.1f ms%n",
              way,
              micros,
              micros / nativeMicros,
              Quantiles.median().compute(requests),
              Quantiles.percentiles().index(99).compute(requests));
        });
    return median(rounds.get(OURS), PodCreations.Times::webhookMicros);
  }

  private static double median(
      List<PodCreations.Times> rounds, ToDoubleFunction<PodCreations.Times> figure) {
    return Quantiles.median().compute(rounds.stream().mapToDouble(figure).toArray());
  }

  private static String forController(List<JsonNode> policies) {
    StringBuilder text = new StringBuilder();
    for (JsonNode policy : policies) {
      ObjectNode copy = confined(policy, OURS);
      copy.withObject("/spec").putArray("validationActions").add("Deny");
      text.append("---\n").append(Manifests.toYaml(copy));
    }
    return text.toString();
  }

  private static String asNative(List<JsonNode> policies) {
    StringBuilder text = new StringBuilder();
    for (JsonNode policy : policies) {
      JsonNode spec =
          confined(policy, NATIVE)
              .withObject("/spec")
              .retain("matchConstraints", "matchConditions", "variables", "validations");
      text.append(
          """
          apiVersion: admissionregistration.k8s.io/v1
          kind: ValidatingAdmissionPolicy
          metadata: {name: %1$s}
          spec: %2$s
          ---
          apiVersion: admissionregistration.k8s.io/v1
          kind: ValidatingAdmissionPolicyBinding
          metadata: {name: %1$s}
          spec: {policyName: %1$s, validationActions: [Deny]}
          ---
          """
              .formatted(policy.at("/metadata/name"), spec));
    }
    return text.toString();
  }

  private static ObjectNode confined(JsonNode policy, String namespace) {
    ObjectNode copy = policy.deepCopy();
    copy.withObject("/spec/matchConstraints/namespaceSelector/matchLabels")
        .put("kubernetes.io/metadata.name", namespace);
    return copy;
  }

  private static String registration(AgreeingWebhook webhook) {
    return """
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: floor}
        webhooks:
        - name: floor.pratique.test
          clientConfig: {url: "https://127.0.0.1:%s/", caBundle: %s}
          namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
          rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
          admissionReviewVersions: [v1]
          sideEffects: None
        """
        .formatted(
            webhook.port,
            Base64.getEncoder().encodeToString(webhook.identity.authority().getBytes(UTF_8)),
            FLOOR);
  }
}
