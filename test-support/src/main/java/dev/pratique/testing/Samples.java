package dev.pratique.testing;

/** Small policies and resources for the tests. */
public final class Samples {
  public static final String TEAM =
      "validate: {failureAction: Enforce, message: name a team, pattern: {metadata: {labels: {team: '?*'}}}}";
  public static final String TIER =
      "mutate: {patchStrategicMerge: {metadata: {labels: {+(tier): free}}}}";
  public static final String QUOTA =
      """
      generate:
        {apiVersion: v1, kind: ConfigMap, name: quota, namespace: '{{ request.object.metadata.name }}', data: {data: {pods: '9'}}}
      """;

  private Samples() {}

  /** Returns a ClusterPolicy whose rule {@code r} matches a kind and has these further fields. */
  public static String policy(String name, String kind, String ruleFields) {
    return """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: %s}
        spec:
          background: false
          rules:
          - name: r
            match: {any: [{resources: {kinds: [%s]}}]}
        """
            .formatted(name, kind)
        + ruleFields.indent(4)
        + "---\n";
  }

  public static String resource(String kind, String metadata, String rest) {
    return "{apiVersion: v1, kind: %s, metadata: {%s}, %s}\n---\n".formatted(kind, metadata, rest);
  }

  public static String pod(String name, String labels) {
    return resource(
        "Pod",
        "name: " + name + ", namespace: shop, labels: {" + labels + "}",
        "spec: {containers: [{name: app, image: 'registry.example/app:1'}]}");
  }
}
