package dev.pratique.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifests;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/**
 * Writes Pods, Deployments and CronJobs that all differ, and are the same on every run. One in
 * three breaks a Pod Security control.
 */
final class SampleResources {
  private final Random random = new Random(1);
  private final JsonNode model = Workloads.pod();

  private SampleResources() {}

  static void write(Path file, int count) throws IOException {
    SampleResources samples = new SampleResources();
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int i = 0; i < count; i++) {
        out.write("---\n" + Manifests.toYaml(samples.resource("app-" + i)));
      }
    }
  }

  private JsonNode resource(String name) {
    ObjectNode resource = Workloads.JACKSON.createObjectNode();
    int shape = random.nextInt(4);
    resource.put("apiVersion", shape == 0 ? "apps/v1" : shape == 1 ? "batch/v1" : "v1");
    resource.put("kind", shape == 0 ? "Deployment" : shape == 1 ? "CronJob" : "Pod");
    resource.putObject("metadata").put("name", name).put("namespace", "team-" + random.nextInt(40));
    ObjectNode pod =
        switch (shape) {
          case 0 -> resource.withObject("/spec/template");
          case 1 ->
              resource
                  .withObject("/spec")
                  .put("schedule", "@daily")
                  .withObject("/jobTemplate/spec/template");
          default -> resource;
        };
    pod.withObject("/metadata/labels").put("app", name);
    pod.set("spec", podSpec(name));
    return resource;
  }

  private JsonNode podSpec(String name) {
    ObjectNode spec = model.get("spec").deepCopy();
    ArrayNode containers = spec.withArray("containers");
    while (containers.size() > 1 && random.nextBoolean()) {
      containers.remove(containers.size() - 1);
    }
    ObjectNode first = (ObjectNode) containers.get(0);
    first.put("image", "registry.example.com/" + name + ":1." + random.nextInt(100));
    switch (random.nextInt(12)) {
      case 0 -> spec.put("hostPID", true);
      case 1 -> first.withObject("/securityContext").put("runAsUser", 0);
      case 2 -> first.withObject("/securityContext").remove("capabilities");
      case 3 -> first.withArray("ports").addObject().put("containerPort", 53).put("hostPort", 53);
      default -> {}
    }
    return spec;
  }
}
