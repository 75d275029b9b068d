package dev.pratique.cel.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives a text to the CEL functions that parse one. Each claim holds, or is an error in our words.
 */
public final class CelTextFuzzer {
  /** Commas join the parts, since {@code &&} would turn an error into false. */
  private static final List<String> CLAIMS =
      List.of(
          "ip(string(ip(t))) == ip(t), isIP(t), ip.isCanonical(string(ip(t)))",
          "cidr(string(cidr(t))) == cidr(t), isCIDR(t), cidr(t).masked().containsIP(cidr(t).ip())",
          "url(t).getHost().contains(url(t).getPort()), isURL(t)",
          "size(url(t).getQuery()) >= 0, !url(t).getEscapedPath().contains(' ')",
          "timestamp(string(timestamp(t))) == timestamp(t)",
          "timestamp('2024-02-29T23:30:00Z').getHours(t) < 24",
          "string(duration(t)).endsWith('s')",
          "semver(t, true).compareTo(semver(t, true)) == 0, isSemver(t, true)",
          "quantity(t).compareTo(quantity(t)) == 0, isQuantity(t)",
          "size(t.format([dyn(1.5), dyn('a'), dyn([1]), dyn(-2)])) >= 0",
          "image(t).registry() != '', isImage(t)",
          "[int(t), int(uint(t)), int(double(t))].size() == 3",
          "size(json.marshal(json.unmarshal(t))) > 0",
          "size(regex.replace('ab', '(a)(?P<n>b)', t)) >= 0",
          "[format.uri(), format.uuid(), format.byte(), format.date(), format.datetime(),"
              + " format.qualifiedName()].all(f, f.validate(t).orValue(['']).size() > 0)");

  private static final PolicySet POLICIES =
      PolicyEngine.builder()
          .limits(Limits.defaults().withSteps(100_000).withOutputSize(1 << 20))
          .build()
          .compile(
              Manifests.trees(
                  IntStream.range(0, CLAIMS.size()).mapToObj(CelTextFuzzer::policy).toList()))
          .orElseThrow();

  private CelTextFuzzer() {}

  private static JsonNode policy(int claim) {
    ObjectNode policy =
        Request.payload(
                "{apiVersion: policies.kyverno.io/v1, kind: ValidatingPolicy, spec: {evaluation: {mode: JSON}}}")
            .resource()
            .deepCopy();
    policy.putObject("metadata").put("name", "claim-" + claim);
    policy
        .withArray("/spec/validations")
        .addObject()
        .put(
            "expression",
            "cel.bind(t, string(object.text), !(false in [" + CLAIMS.get(claim) + "]))");
    return policy;
  }

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    List<RuleResult> results =
        POLICIES.evaluate(Request.payload(Json.object().put("text", text))).results();
    if (results.size() != CLAIMS.size()) {
      throw new AssertionError("a claim was not tried: " + results);
    }
    for (RuleResult result : results) {
      if (result.status() == Status.FAIL
          || (result.message().contains("unexpectedly") && !text.contains("unexpectedly"))) {
        throw new AssertionError(result);
      }
    }
  }
}
