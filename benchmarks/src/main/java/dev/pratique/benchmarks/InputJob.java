package dev.pratique.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Deadline;
import dev.pratique.MalformedReviewException;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import java.time.Duration;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reading each format of input. The size counts Pods, or the containers of a single one. */
public enum InputJob {
  YAML_DOCUMENTS,
  YAML_LIST,
  JSON_LIST,
  ONE_YAML_POD,
  ADMISSION_REVIEW,
  POLICIES;

  Supplier<Object> ofSize(int size) {
    String text = text(size);
    return switch (this) {
      case ADMISSION_REVIEW -> {
        PolicySet policies =
            Workloads.compile(GrownInputs.clusterPolicy("p", "validate: {deny: {}}"));
        AdmissionWebhook webhook = AdmissionWebhook.builder(() -> policies).build();
        byte[] body = text.getBytes(UTF_8);
        yield () -> answer(webhook, body);
      }
      case POLICIES -> () -> Workloads.compile(text);
      default -> () -> Manifests.text(text).read();
    };
  }

  private static Object answer(AdmissionWebhook webhook, byte[] review) {
    try {
      return webhook.validate(review, Deadline.after(Duration.ofMinutes(1)));
    } catch (MalformedReviewException e) {
      throw new IllegalStateException(e);
    }
  }

  private String text(int size) {
    ObjectNode list =
        Workloads.JACKSON.createObjectNode().put("apiVersion", "v1").put("kind", "List");
    list.putArray("items").addAll(GrownInputs.pods(size));
    return switch (this) {
      case YAML_DOCUMENTS ->
          GrownInputs.pods(size).stream()
              .map(Manifests::toYaml)
              .collect(Collectors.joining("\n---\n"));
      case YAML_LIST -> Manifests.toYaml(list);
      case JSON_LIST -> list.toString();
      case ONE_YAML_POD -> Manifests.toYaml(GrownInputs.pod("web", size));
      case ADMISSION_REVIEW ->
          """
          {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1",
           "kind": {"version": "v1", "kind": "Pod"}, "resource": {"version": "v1", "resource": "pods"},
           "namespace": "shop", "operation": "CREATE", "object": %s}}
          """
              .formatted(GrownInputs.pod("web", size));
      case POLICIES ->
          IntStream.range(0, size)
              .mapToObj(i -> GrownInputs.clusterPolicy("p" + i, "validate: {pattern: {kind: Pod}}"))
              .collect(Collectors.joining());
    };
  }
}
