package dev.pratique.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Status;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The policies and the Pod that are measured. */
final class Workloads {
  static final ObjectMapper JACKSON = new ObjectMapper();

  private Workloads() {}

  /** Returns a policy file of the corpus. */
  static String text(String name) {
    String corpus =
        requireNonNull(
            System.getProperty("pratique.corpus"),
            "set -Dpratique.corpus to the folder that holds workloads/");
    try {
      return Files.readString(Path.of(corpus, "workloads", name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static PolicySet compile(String policies) {
    return PolicyEngine.create().compile(Manifests.text(policies)).orElseThrow();
  }

  /** Returns a Pod of 3 KB that meets the restricted Pod Security standard. */
  static JsonNode pod() {
    try (InputStream json = Workloads.class.getResourceAsStream("/pod.json")) {
      return JACKSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Refuses to measure a set that does not do the work, as one that errs or skips would not. */
  static PolicySet passing(PolicySet policies, JsonNode pod) {
    Decision decision = policies.evaluate(Request.create(pod));
    if (!decision.problems().isEmpty()
        || decision.results().stream().noneMatch(result -> result.status() == Status.PASS)) {
      throw new IllegalStateException(decision.toString());
    }
    return policies;
  }
}
