package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Short ways to write the policies and resources of a test. */
public final class Fixtures {
  private Fixtures() {}

  /** Parses one YAML document. */
  public static JsonNode yaml(String text) {
    return Request.payload(text).resource();
  }

  /** Compiles policies that are meant to be right. */
  public static PolicySet compile(String policies) {
    return compile(PolicyEngine.create(), policies);
  }

  public static PolicySet compile(PolicyEngine engine, String policies) {
    return engine.compile(Manifests.text("policy.yaml", policies)).orElseThrow();
  }

  public static List<Diagnostic> diagnostics(String policies) {
    return PolicyEngine.create().compile(Manifests.text("policy.yaml", policies)).diagnostics();
  }

  /**
   * Returns ClusterPolicy {@code p} whose rule {@code r} matches a kind and has these further
   * fields, from line 9 on.
   */
  public static String policy(String kind, String ruleFields) {
    return """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: p}
        spec:
          background: false
          rules:
          - name: r
            match: {any: [{resources: {kinds: ["%s"]}}]}
        """
            .formatted(kind)
        + ruleFields.indent(4);
  }

  /** Returns Pod {@code shop/web} with this spec. */
  public static JsonNode pod(String spec) {
    return yaml(
        "apiVersion: v1\nkind: Pod\nmetadata: {name: web, namespace: shop}\nspec:\n"
            + spec.indent(2));
  }

  /** Decides the creation of a resource by one rule for its kind. */
  public static Decision decide(String ruleFields, Object resource) {
    Request request = Request.create(resource);
    return compile(policy(request.kind(), ruleFields)).evaluate(request);
  }

  /** Returns the only result of {@link #decide}. */
  public static RuleResult result(String ruleFields, Object resource) {
    List<RuleResult> results = decide(ruleFields, resource).results();
    assertThat(results).hasSize(1);
    return results.get(0);
  }
}
