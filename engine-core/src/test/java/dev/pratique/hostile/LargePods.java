package dev.pratique.hostile;

import dev.pratique.EvaluationOptions;
import dev.pratique.Fixtures;
import dev.pratique.Limits;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import java.time.Duration;
import java.util.List;

/** Decides Pods of 3 MB that are just inside the limits. Its main method prints each status. */
public final class LargePods {
  private static final int VALUES = 980_000;
  private static final String EACH = "list: request.object.spec.containers";

  private static final List<String> RULES =
      List.of(
          "validate: {pattern: {spec: {containers: [{image: '?*'}]}}}",
          "validate: {foreach: [{" + EACH + ", deny: {}}]}",
          "validate: {pattern: {spec: {containers: [{(name): a, image: '?*'}]}}}",
          "validate: {deny: {conditions: [{key: '{{ request.object.spec.containers[].keys(@) }}', operator: Equals, value: a}]}}",
          "validate: {podSecurity: {level: restricted}}",
          "mutate: {patchStrategicMerge: {spec: {containers: [{name: a}]}}}",
          "mutate: {patchStrategicMerge: {metadata: {labels: {a: b}}}}");

  private LargePods() {}

  public static void main(String[] arguments) {
    Request request =
        Request.create(
            "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"a\"}, \"spec\": {\"containers\": ["
                + "{},".repeat(VALUES)
                + "{}]}}");
    // The other limits have to end each run, however slow the machine is.
    PolicyEngine engine =
        PolicyEngine.builder().limits(Limits.defaults().withTimeout(Duration.ofMinutes(5))).build();
    for (String rule : RULES) {
      RuleResult result =
          Fixtures.compile(engine, Fixtures.policy("Pod", rule))
              .evaluate(request, EvaluationOptions.defaults().withAllViolations())
              .results()
              .get(0);
      System.out.println(
          result.message().endsWith("(limit: outputSize)") ? "LIMIT" : result.status());
    }
  }
}
