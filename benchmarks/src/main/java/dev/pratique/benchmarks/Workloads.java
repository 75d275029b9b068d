package dev.pratique.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The policies and the Pod that are measured. */
final class Workloads {
  static final ObjectMapper JACKSON = new ObjectMapper();

  private static final String FOLDER = "benchmarks/workloads";

  private Workloads() {}

  /** Returns a policy file of ours, or of the folder that {@code pratique.workloads} names. */
  static String text(String name) {
    return read(Path.of(System.getProperty("pratique.workloads", FOLDER), name));
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static PolicySet compile(String policies) {
    return PolicyEngine.create().compile(Manifests.text(policies)).orElseThrow();
  }

  /** Returns a Pod of 3 KB that meets the restricted Pod Security standard. */
  static JsonNode pod() {
    try {
      return JACKSON.readTree(read(Path.of(FOLDER, "pod.json")));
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
