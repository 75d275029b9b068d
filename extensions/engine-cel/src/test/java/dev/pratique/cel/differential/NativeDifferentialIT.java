package dev.pratique.cel.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.NativeTranslation;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.User;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compares the engine with a real API server, on generated admission policies and Pods. {@code
 * -Ddifferential.size} multiplies the Pods that each policy meets.
 */
class NativeDifferentialIT {
  private static final String GROUP = "admissionregistration.k8s.io/v1";
  private static final String VALIDATING = "ValidatingAdmissionPolicy";
  private static final String MUTATING = "MutatingAdmissionPolicy";
  private static final int POLICIES = 50;
  private static final int PODS = 5 * Integer.getInteger("differential.size", 1);

  private final ApiServer server = ApiServer.shared();
  private final PolicyEngine engine = PolicyEngine.create();

  /** The documents that the engine runs, and those that the API server does. */
  private record Subject(String name, List<JsonNode> ours, List<JsonNode> theirs) {
    static Subject of(String kind, String name, JsonNode spec) {
      List<JsonNode> documents =
          List.of(Cases.document(GROUP, kind, name, spec), ApiServer.binding(kind, name));
      return new Subject(name, documents, documents);
    }
  }

  @Test
  void validatesAsTheApiServerDoes() {
    Cases cases = new Cases(VALIDATING, "native");
    Tally tally = new Tally(VALIDATING);
    run(
        VALIDATING,
        cases,
        tally,
        true,
        name ->
            Subject.of(
                VALIDATING, name, common(cases, name).set("validations", cases.validations())));
    tally.assertAgreement(POLICIES * PODS * 3 / 4, "admitted", "denied");
  }

  @Test
  void mutatesAsTheApiServerDoes() {
    Cases cases = new Cases(MUTATING, "native");
    Tally tally = new Tally(MUTATING);
    run(
        MUTATING,
        cases,
        tally,
        true,
        name ->
            Subject.of(
                MUTATING,
                name,
                common(cases, name)
                    .put("reinvocationPolicy", "Never")
                    .set("mutations", cases.mutations())));
    tally.assertAgreement(POLICIES * PODS * 3 / 4, "admitted", "changed", "denied");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ValidatingPolicy", "MutatingPolicy"})
  void aTranslationDecidesAsItsPolicyDoes(String kind) {
    // Kyverno's orValue is eager and the API server's lazy, which the grammar keeps out of both.
    Cases cases = new Cases(kind, "neither");
    Tally tally = new Tally("translated " + kind);
    boolean validates = kind.startsWith("Validating");
    run(
        validates ? VALIDATING : MUTATING,
        cases,
        tally,
        false,
        name -> {
          ObjectNode spec = common(cases, name).put("failurePolicy", "Fail");
          spec.set(
              validates ? "validations" : "mutations",
              validates ? cases.validations() : cases.mutations());
          List<JsonNode> documents =
              new ArrayList<>(List.of(Cases.document("policies.kyverno.io/v1", kind, name, spec)));
          if (cases.percent(40)) {
            ObjectNode exception = Cases.yaml("{policyRefs: [{kind: %s, name: %s}]}", kind, name);
            // The engine asks exceptions first, so an error in one counts even where the policy's
            // own conditions are false.
            spec.remove("matchConditions");
            documents.add(
                Cases.document(
                    "policies.kyverno.io/v1",
                    "PolicyException",
                    name,
                    exception.set("matchConditions", cases.conditions())));
          }
          PolicySet set = engine.compile(Manifests.trees(documents)).orElseThrow();
          NativeTranslation translation = set.translate(set.policies().get(0));
          assertThat(translation.obstacles()).isEmpty();
          return new Subject(name, documents, translation.resources());
        });
    tally.assertAgreement(POLICIES * PODS * 3 / 4, "admitted", "denied");
  }

  @Test
  void validatesUpdatesAndDeletionsAsTheApiServerDoes() {
    Cases cases = new Cases("changes", "native old");
    Tally tally = new Tally("updates and deletions");
    for (int round = 0; round < Cases.ROUNDS; round++) {
      JsonNode old = server.send("POST", ApiServer.PODS, cases.pod("stored-" + round));
      String path = ApiServer.PODS + "/stored-" + round + "?dryRun=All";
      // All policies are about one Pod, so each is for a user of its own.
      List<Subject> stored =
          store(
              VALIDATING,
              round,
              tally,
              name -> {
                ObjectNode spec = common(cases, "").set("validations", cases.validations());
                spec.withObject("/matchConstraints/resourceRules/0")
                    .set(
                        "operations",
                        Json.array(List.of(cases.of("UPDATE", "UPDATE", "DELETE", "*"))));
                spec.withArray("/matchConditions")
                    .add(Cases.entry("own", "request.userInfo.username == '" + name + "'"));
                return Subject.of(VALIDATING, name, spec);
              });
      for (Subject subject : stored) {
        PolicySet policies = engine.compile(Manifests.trees(subject.ours)).orElseThrow();
        for (int i = 0; i < PODS; i++) {
          User user =
              User.named(subject.name)
                  .withGroups(
                      List.of("system:masters", cases.of("front", "back"), "system:authenticated"));
          ObjectNode changed = old.deepCopy();
          changed
              .withObject("/metadata")
              .remove(List.of("labels", "annotations"))
              .setAll(cases.pod("any").withObject("/metadata").retain("labels", "annotations"));
          JsonNode answer =
              i == 0
                  ? server.sendAs(user, "DELETE", path, "")
                  : server.sendAs(user, "PUT", path, changed);
          Decision decision =
              policies.evaluate(
                  (i == 0 ? Request.delete(old) : Request.update(old, changed)).withUser(user));
          tally.compare(
              ApiServer.refusal(answer).map(NativeDifferentialIT::denial).orElse("admitted"),
              decision.denialMessage().map(NativeDifferentialIT::denial).orElse("admitted"),
              subject.ours.get(0).get("spec"),
              Json.array().add(old).add(i == 0 ? null : changed));
        }
      }
      clear(VALIDATING);
    }
    tally.assertAgreement(POLICIES * PODS * 3 / 4, "admitted", "denied");
  }

  /** Returns the subjects that the API server takes, once they are in force. */
  private List<Subject> store(
      String kind, int round, Tally tally, Function<String, Subject> subjects) {
    List<Subject> stored = new ArrayList<>();
    for (int i = 0; i < POLICIES; i++) {
      Subject subject = subjects.apply("p" + round + "-" + i);
      if (subject.theirs.stream().anyMatch(document -> server.store(document).isPresent())) {
        tally.note("refused");
      } else {
        stored.add(subject);
      }
    }
    server.awaitPolicies(kind);
    return stored;
  }

  private void clear(String kind) {
    server.deleteAll(kind);
    server.awaitPolicies(kind);
  }

  private static String denial(String message) {
    return "denied: " + message.replaceFirst("^pods \"[^\"]*\" is forbidden: ", "");
  }

  private static ObjectNode common(Cases cases, String name) {
    ObjectNode spec =
        cases.common(name).put("failurePolicy", cases.of("Fail", "Fail", "Fail", "Ignore"));
    if (cases.percent(25)) {
      spec.set("matchConditions", cases.conditions());
    }
    if (cases.percent(15)) {
      spec.withObject("/matchConstraints")
          .set(
              "objectSelector",
              Cases.yaml(
                  cases.of(
                      "{matchLabels: {tier: front}}",
                      "{matchExpressions: [{key: tier, operator: NotIn, values: [back]}]}",
                      "{matchExpressions: [{key: a.io/team, operator: DoesNotExist}]}")));
    }
    return spec;
  }

  private void run(
      String kind,
      Cases cases,
      Tally tally,
      boolean comparesMessages,
      Function<String, Subject> subjects) {
    for (int round = 0; round < Cases.ROUNDS; round++) {
      // With the API server's defaults filled in, both sides start from the same object.
      List<JsonNode> pods =
          Stream.generate(() -> server.tryPod(cases.pod("plain"))).limit(PODS).toList();
      for (Subject subject : store(kind, round, tally, subjects)) {
        PolicySet policies = engine.compile(Manifests.trees(subject.ours)).orElseThrow();
        for (JsonNode plain : pods) {
          JsonNode pod = Cases.named(plain, subject.name);
          String theirs = describe(server.tryPod(pod), plain);
          String ours = ourAnswer(policies.evaluate(Request.create(pod)), plain);
          tally.compare(
              comparesMessages ? theirs : withoutReason(theirs),
              comparesMessages ? ours : withoutReason(ours),
              subject.ours.get(0).get("spec"),
              pod);
        }
      }
      clear(kind);
    }
  }

  /**
   * What the engine made goes through the API server's defaulting and validation, under a name that
   * no policy has.
   */
  private String ourAnswer(Decision decision, JsonNode plain) {
    if (!decision.allowed()) {
      return denial(decision.denialMessage().orElseThrow());
    }
    JsonNode patched = Cases.named(decision.patchedResource(), "plain");
    return describe(patched.equals(plain) ? plain : server.tryPod(patched), plain);
  }

  private static String describe(JsonNode answer, JsonNode plain) {
    Optional<String> refusal = ApiServer.refusal(answer);
    if (refusal.isPresent()) {
      return refusal.get().contains("denied request") ? denial(refusal.get()) : "invalid";
    }
    JsonNode pod = Cases.named(answer, "plain");
    return pod.equals(plain) ? "admitted" : "changed: " + Tally.changes(plain, pod);
  }

  private static String withoutReason(String answer) {
    return answer.startsWith("denied") ? "denied" : answer;
  }
}
