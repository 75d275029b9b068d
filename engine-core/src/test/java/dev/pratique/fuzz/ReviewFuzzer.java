package dev.pratique.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Deadline;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Fixtures;
import dev.pratique.MalformedReviewException;
import dev.pratique.Phase;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/**
 * Answers the bytes of an AdmissionReview. Once there is a {@code uid}, the answer is a whole
 * review; it admits only what was decided; and the decision is that of the tree which Jackson reads
 * from the same bytes.
 */
public final class ReviewFuzzer {
  private static final ObjectMapper JACKSON = new ObjectMapper();
  private static final PolicyEngine ENGINE = PolicyEngine.builder().limits(Sandbox.LIMITS).build();
  private static final EvaluationOptions ADMISSION =
      EvaluationOptions.defaults().withPhases(Phase.MUTATE, Phase.VALIDATE);

  /** Each reads other parts of a review, so what one may leave unread another needs. */
  private static final List<PolicySet> POLICIES =
      List.of(
          policy("validate: {failureAction: Enforce, pattern: {spec: {=(hostPID): false}}}"),
          policy("mutate: {patchStrategicMerge: {metadata: {labels: {+(team): x}}}}"),
          policy("mutate: {patchesJson6902: '[{op: remove, path: /metadata/managedFields/0}]'}"),
          showing("request.object.metadata"),
          showing("request.oldObject"),
          showing("[request.userInfo, request.options, request.dryRun, request.name]"));

  private ReviewFuzzer() {}

  private static PolicySet policy(String fields) {
    return Fixtures.compile(ENGINE, Fixtures.policy("Pod", fields));
  }

  private static PolicySet showing(String expression) {
    String fields =
        "validate: {failureAction: Enforce, message: 'is {{ " + expression + " }}', deny: {}}";
    return Fixtures.compile(ENGINE, Fixtures.policy("*", fields));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    try {
      for (PolicySet policies : POLICIES) {
        check(input, policies);
      }
    } catch (MalformedReviewException e) {
      require(!e.getMessage().isEmpty(), "a refusal has no reason");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void check(byte[] input, PolicySet policies)
      throws MalformedReviewException, IOException {
    AdmissionWebhook.Answer answer =
        AdmissionWebhook.builder(() -> policies)
            .build()
            .mutateAndValidate(input, Deadline.after(Duration.ofMinutes(1)));
    JsonNode response = JACKSON.readTree(answer.body()).path("response");
    require(!response.path("uid").asText().isEmpty(), "the answer has no uid");
    require(response.path("allowed").asBoolean() == answer.allowed(), "the body says otherwise");
    Sandbox.requireNoCrashIn(response.toString(), new String(input, UTF_8));
    Decision decision = answer.decision().orElse(null);
    if (decision == null) {
      require(!answer.allowed(), "a review was admitted without a decision");
      return;
    }
    Decision expected = policies.evaluate(Request.fromReview(JACKSON.readTree(input)), ADMISSION);
    require(
        outcome(decision).equals(outcome(expected)),
        outcome(decision) + " is not " + outcome(expected));
  }

  private static String outcome(Decision decision) {
    return decision.allowed() + " " + decision.results() + " " + decision.patch();
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }
}
