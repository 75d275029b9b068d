package dev.pratique.benchmarks;

import static dev.pratique.benchmarks.GrownInputs.celPolicy;
import static dev.pratique.benchmarks.GrownInputs.clusterPolicy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A decision by each type of rule. The size counts containers, or policies where a name says so.
 */
public enum RuleJob {
  PATTERN,
  ANY_PATTERN,
  DENY,
  VALIDATE_FOREACH,
  ASSERT,
  VALIDATE_CEL,
  EXISTING_VIOLATIONS,
  POD_SECURITY_POLICIES,
  POD_SECURITY,
  POD_SECURITY_WITH_EXCLUDE,
  MERGE,
  MERGE_FOREACH,
  MERGE_FOREACH_WITH_ANCHOR,
  MERGE_FOREACH_OF_LABELS,
  JSON_PATCH_FOREACH,
  GENERATE_FOREACH,
  VALIDATING_POLICY,
  APPLY_CONFIGURATION,
  CEL_JSON_PATCH,
  GENERATING_POLICY,
  POLICIES_THAT_VALIDATE,
  POLICIES_THAT_ADD_A_LABEL;

  private static final String EACH = "list: request.object.spec.containers";
  private static final String UNPRIVILEGED =
      "{spec: {containers: [{securityContext: {privileged: false}}]}}";

  private static final String TRUSTED =
      "[{expression: 'object.spec.containers.all(c, c.image.startsWith(\"registry.\"))'}]";

  Supplier<Object> ofSize(int size) {
    boolean countsPolicies = this == POLICIES_THAT_VALIDATE || this == POLICIES_THAT_ADD_A_LABEL;
    PolicySet policies =
        Workloads.compile(
            IntStream.range(0, countsPolicies ? size : 1)
                .mapToObj(number -> policy("p" + number))
                .collect(Collectors.joining()));
    JsonNode pod = GrownInputs.pod("web", countsPolicies ? 1 : size);
    Request request = this == EXISTING_VIOLATIONS ? Request.update(pod, pod) : Request.create(pod);
    EvaluationOptions options = EvaluationOptions.defaults().withAllViolations();
    List<RuleResult> results = policies.evaluate(request, options).results();
    if (results.isEmpty() || results.stream().anyMatch(result -> result.status() == Status.ERROR)) {
      throw new IllegalStateException(this + " does not do its work: " + results);
    }
    return () -> policies.evaluate(request, options).patch();
  }

  private String policy(String name) {
    return switch (this) {
      case PATTERN, POLICIES_THAT_VALIDATE ->
          clusterPolicy(name, "validate: {pattern: " + UNPRIVILEGED + "}");
      case ANY_PATTERN ->
          clusterPolicy(
              name, "validate: {anyPattern: [" + UNPRIVILEGED + ", {spec: {hostPID: true}}]}");
      case EXISTING_VIOLATIONS ->
          clusterPolicy(name, "validate: {failureAction: Enforce, pattern: " + UNPRIVILEGED + "}");
      case DENY ->
          clusterPolicy(
              name,
              "validate: {deny: {conditions: {any: [{key: '{{ request.object.spec.containers[].name }}',"
                  + " operator: AnyIn, value: '{{ request.object.spec.containers[].image }}'}]}}}");
      case VALIDATE_FOREACH ->
          clusterPolicy(
              name, "validate: {foreach: [{" + EACH + ", pattern: {image: 'docker.io/*'}}]}");
      case ASSERT ->
          clusterPolicy(
              name, "validate: {assert: {object: {spec: {~.containers: {(length(name)): 0}}}}}");
      case VALIDATE_CEL -> clusterPolicy(name, "validate: {cel: {expressions: " + TRUSTED + "}}");
      case POD_SECURITY_POLICIES -> Workloads.text("pod-security.yaml");
      case POD_SECURITY -> clusterPolicy(name, "validate: {podSecurity: {level: restricted}}");
      case POD_SECURITY_WITH_EXCLUDE ->
          clusterPolicy(
              name,
              "validate: {podSecurity: {level: restricted, exclude: [{controlName: Seccomp},"
                  + " {controlName: Privileged Containers, images: ['*']},"
                  + " {controlName: Capabilities, images: ['*1:*']}]}}");
      case MERGE -> clusterPolicy(name, "mutate: {" + merge("(name): '*', tty: true") + "}");
      case MERGE_FOREACH -> mutateEach(name, merge("name: '{{ element.name }}', tty: true"));
      case MERGE_FOREACH_WITH_ANCHOR ->
          mutateEach(name, merge("(name): '{{ element.name }}', +(tty): true"));
      case MERGE_FOREACH_OF_LABELS -> mutateEach(name, label("'{{ element.name }}'"));
      case JSON_PATCH_FOREACH ->
          mutateEach(
              name,
              "patchesJson6902: '[{op: add, path: \"/spec/containers/{{ elementIndex }}/tty\", value: true}]'");
      case GENERATE_FOREACH ->
          clusterPolicy(
              name,
              "generate: {foreach: [{"
                  + EACH
                  + ", apiVersion: v1, kind: ConfigMap, namespace: shop,"
                  + " name: '{{ element.name }}', data: {data: {image: '{{ element.image }}'}}}]}");
      case VALIDATING_POLICY -> celPolicy("ValidatingPolicy", "validations: " + TRUSTED);
      case APPLY_CONFIGURATION ->
          celPolicy(
              "MutatingPolicy",
              "mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: 'Object{spec:"
                  + " Object.spec{containers: object.spec.containers.map(c,"
                  + " Object.spec.containers{name: c.name, tty: true})}}'}}]");
      case CEL_JSON_PATCH ->
          celPolicy(
              "MutatingPolicy",
              "mutations: [{patchType: JSONPatch, jsonPatch: {expression: 'object.spec.containers.map(c,"
                  + " JSONPatch{op: \"add\", path: \"/metadata/labels/\" + c.name, value: \"x\"})'}}]");
      case GENERATING_POLICY ->
          celPolicy(
              "GeneratingPolicy",
              "generate: [{expression: 'generator.apply(\"shop\", object.spec.containers.map(c,"
                  + " {\"apiVersion\": dyn(\"v1\"), \"kind\": dyn(\"ConfigMap\"), \"metadata\": dyn({\"name\": c.name})}))'}]");
      case POLICIES_THAT_ADD_A_LABEL -> clusterPolicy(name, "mutate: {" + label(name) + "}");
    };
  }

  private static String mutateEach(String name, String patch) {
    return clusterPolicy(name, "mutate: {foreach: [{" + EACH + ", " + patch + "}]}");
  }

  private static String merge(String container) {
    return "patchStrategicMerge: {spec: {containers: [{" + container + "}]}}";
  }

  private static String label(String key) {
    return "patchStrategicMerge: {metadata: {labels: {" + key + ": x}}}";
  }
}
