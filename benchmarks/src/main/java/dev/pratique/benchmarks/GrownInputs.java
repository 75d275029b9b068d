package dev.pratique.benchmarks;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.IntStream;

/** Pods and policies of any size, for {@link GrowthBenchmark}. */
final class GrownInputs {
  private GrownInputs() {}

  /** Returns a Pod whose containers are all privileged, and each from an image of its own. */
  static ObjectNode pod(String name, int containers) {
    ObjectNode pod =
        Workloads.JACKSON.createObjectNode().put("apiVersion", "v1").put("kind", "Pod");
    pod.putObject("metadata")
        .put("name", name)
        .put("namespace", "shop")
        .putObject("labels")
        .put("app", name);
    ArrayNode list = pod.putObject("spec").putArray("containers");
    for (int i = 0; i < containers; i++) {
      list.addObject()
          .put("name", "c" + i)
          .put("image", "registry.example/app" + i + ":1.0")
          .putObject("securityContext")
          .put("privileged", true);
    }
    return pod;
  }

  static List<ObjectNode> pods(int count) {
    return IntStream.range(0, count).mapToObj(i -> pod("web" + i, 1)).toList();
  }

  /** Returns a ClusterPolicy with one rule for Pods, which has these further fields. */
  static String clusterPolicy(String name, String fields) {
    return """
        ---
        {apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: %s},
         spec: {rules: [{name: r, match: {any: [{resources: {kinds: [Pod]}}]}, %s}]}}
        """
        .formatted(name, fields);
  }

  /** Returns a policy of a CEL kind for Pods, whose spec has these further fields. */
  static String celPolicy(String kind, String fields) {
    return """
        {apiVersion: policies.kyverno.io/v1, kind: %s, metadata: {name: p},
         spec: {matchConstraints: {resourceRules: [
           {apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}, %s}}
        """
        .formatted(kind, fields);
  }
}
