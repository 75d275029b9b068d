package dev.pratique.kubernetes.internal.background.change;

import static dev.pratique.kubernetes.internal.background.TestController.configMap;
import static dev.pratique.kubernetes.internal.background.TestController.configMapWith;
import static dev.pratique.kubernetes.internal.background.TestController.data;
import static dev.pratique.kubernetes.internal.background.TestController.label;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Operation;
import dev.pratique.Phase;
import dev.pratique.PolicySet;
import dev.pratique.RuleResult;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.TestPolicies;
import dev.pratique.kubernetes.internal.background.Results;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.background.TestController;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.spi.ApiResource;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class ChangeReconcilerTest {
  private static final Ref TRIGGER = configMap("trigger");
  private static final Ref MADE = configMap("made");
  private static final String GENERATE =
      "generate: {apiVersion: v1, kind: ConfigMap, namespace: shop, name: made, data: {data: {a: b}}, synchronize: true}";
  private static final String ONE_EACH =
      GENERATE.replace("made", "'made-{{ request.object.metadata.name }}'");
  private static final String NONE_YET =
      "context: [{name: found, apiCall: {urlPath: '/api/v1/namespaces/shop/configmaps?labelSelector=', jmesPath: \"items[?metadata.name == 'made'] | length(@)\"}}],"
          + " preconditions: {all: [{key: '{{ found }}', operator: Equals, value: 0}]}, ";

  private final TestController test = new TestController().lead();

  @AfterEach
  void stop() {
    test.close();
  }

  private Ref generate(String rule) {
    Ref policy = test.rule(rule);
    test.create("alice", configMapWith("trigger", "role: trigger"));
    Eventually.holds("the target", () -> test.has(MADE));
    return policy;
  }

  private void awaitEmptyLedger() {
    Eventually.holds("the ledger to empty", () -> test.stored("generation").isEmpty());
  }

  @Test
  void withoutSynchronizeAnExistingTargetIsLeftAlone() {
    JsonNode theirs = test.store(configMapWith("made", ""));
    generate(GENERATE.replace("true", "false"));
    test.settle();

    assertThat(test.get(MADE)).isEqualTo(theirs);
    assertThat(test.stored("generation")).isEmpty();
  }

  @Test
  void aNewLeaderUndoesEditsButKeepsWhatOthersAddedToTheMetadata() {
    generate(GENERATE);
    test.resign();
    test.edit(MADE, data("a", "edited").andThen(data("extra", "x")).andThen(label("theirs", "x")));

    test.lead();

    Eventually.holds("the correction", () -> !test.get(MADE).path("data").has("extra"));
    assertThat(test.get(MADE).path("data")).hasToString("{\"a\":\"b\"}");
    assertThat(Trees.label(test.get(MADE), "theirs")).isEqualTo("x");
    test.resign();
    test.server.requests().clear();
    test.lead();
    assertThat(test.server.requests())
        .noneMatch(it -> it.matches("(PUT|DELETE) .*(made|generation).*"));
  }

  @Test
  void aTargetGoesWithItsTriggerEvenIfItOutlivesItsPolicy() {
    generate(GENERATE.replace("true", "true, orphanDownstreamOnPolicyDelete: true"));
    test.resources.delete(TRIGGER);

    awaitEmptyLedger();
    assertThat(test.has(MADE)).isFalse();
  }

  @Test
  void aResourceThatHasTakenTheTargetsNameIsNotDeleted() {
    Ref policy = generate(GENERATE);
    test.resign();
    test.resources.delete(MADE);
    JsonNode theirs = test.store(configMapWith("made", ""));
    test.removePolicy(policy);
    test.lead();

    awaitEmptyLedger();
    assertThat(test.get(MADE)).isEqualTo(theirs);
  }

  @Test
  void aRuleWhoseNameNoLabelCanHoldStillOwnsItsTargets() {
    Ref policy =
        test.policy(
            "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {rules: [{name: make a map,"
                + " match: {any: [{resources: {kinds: [ConfigMap], names: [trigger]}}]}, "
                + GENERATE
                + "}]}}");
    test.create("alice", configMapWith("trigger", ""));
    Eventually.holds("the target", () -> test.has(MADE));
    assertThat(Trees.label(test.get(MADE), Desired.PREFIX + "rule-name"))
        .matches("make-a-map-\\p{XDigit}{8}");

    test.removePolicy(policy);
    Eventually.holds("it to go", () -> !test.has(MADE));
  }

  @Test
  void aPolicyThatIsToldToOrphanAndDeletedAtOnceKeepsItsTargets() {
    Ref policy = generate(GENERATE);
    // No replay gets far enough to record the new setting.
    test.server.forbid(request -> request.contains("/configmaps/trigger"));
    test.rule(GENERATE.replace("true", "true, orphanDownstreamOnPolicyDelete: true"));
    test.removePolicy(policy);

    awaitEmptyLedger();
    assertThat(test.has(MADE)).isTrue();
  }

  @Test
  void aPreconditionThatTheTargetMadeFalseIsNoEvidenceButLeavingTheMatchIs() {
    generate(NONE_YET + GENERATE);
    test.update("alice", TRIGGER, label("note", "x"));
    test.settle();
    test.resign();
    test.lead();
    assertThat(test.server.requests()).noneMatch(it -> it.matches("DELETE .*/made"));

    test.update("alice", TRIGGER, label("role", "none"));
    Eventually.holds("the target to go", () -> !test.has(MADE));
  }

  @Test
  void anElementsPreconditionThatTheTargetMadeFalseIsNoEvidence() {
    generate(
        "generate: {synchronize: true, foreach: [{list: request.object.data.*, "
            + NONE_YET
            + "apiVersion: v1, kind: ConfigMap, namespace: shop, name: made, data: {data: {a: b}}}]}");
    test.update("alice", TRIGGER, label("note", "x"));
    test.settle();
    test.resign();
    test.lead();
    assertThat(test.server.requests()).noneMatch(it -> it.matches("DELETE .*/made"));

    test.resources.delete(TRIGGER);
    Eventually.holds("the target to go", () -> !test.has(MADE));
  }

  @Test
  void aDroppedTargetThatCannotBeDeletedAtOnceGoesLater() {
    test.rule(GENERATE.replace("made", "'made-{{ request.object.data.key }}'"));
    test.create("alice", configMapWith("trigger", "role: trigger"));
    Eventually.holds("the first", () -> test.has(configMap("made-v")));
    test.server.forbid(request -> request.matches("DELETE .*/made-v"));
    test.update("alice", TRIGGER, data("key", "w"));
    Eventually.holds("the second", () -> test.has(configMap("made-w")));
    test.resign();
    test.server.forbid(request -> false);
    test.lead();

    Eventually.holds("the first to go", () -> !test.has(configMap("made-v")));
  }

  @Test
  void whatWasDrawnAtRandomStaysUntilTheTriggerChangesAndDoesNotPileUp() {
    ApiResource configMaps = ApiResource.namespaced("v1", "ConfigMap", "configmaps");
    String made = Desired.PREFIX + "trigger-uid";
    test.rule(
        GENERATE
            .replace("made", "\"made-{{ random('[a-z]{12}') }}\"")
            .replace("{a: b}", "{a: \"{{ random('[a-z]{12}') }}\"}"));
    test.create("alice", configMapWith("trigger", "role: trigger"));
    Eventually.holds("the target", () -> !test.list(configMaps, made).isEmpty());
    JsonNode first = test.list(configMaps, made).get(0);

    test.resign();
    test.lead();
    assertThat(test.list(configMaps, made)).containsExactly(first);

    test.update("alice", TRIGGER, data("key", "w"));
    Eventually.holds("the first to go", () -> !test.has(Ref.of(first)));
    assertThat(test.list(configMaps, made)).hasSize(1);
  }

  @Test
  void aTriggerThatFailsAPreconditionAfterAnOutageLosesItsTarget() {
    generate(
        "preconditions: {all: [{key: '{{ request.object.data.key }}', operator: Equals, value: v}]}, "
            + GENERATE);
    test.resign();
    test.edit(TRIGGER, data("key", "other"));
    test.lead();

    awaitEmptyLedger();
    assertThat(test.has(MADE)).isFalse();
  }

  @Test
  void aLookupThatFailsOrFindsNoRouteIsNoEvidence() {
    generate(GENERATE);
    test.resign();
    test.server.answerOnce(
        "/configmaps/trigger", 404, "message: the server could not find the requested resource");
    test.server.answerOnce("/configmaps/trigger", 403, "message: forbidden");
    test.lead();

    assertThat(test.server.requests()).noneMatch(it -> it.matches("DELETE .*/made"));
    assertThat(test.stored("generation")).hasSize(1);
  }

  @Test
  void whatAnEditOfAClassicRuleNoLongerNamesIsLeftToItsOwner() {
    Ref policy = generate(GENERATE);
    test.rule(GENERATE.replace("made", "renamed"));
    Eventually.holds("the new target", () -> test.has(configMap("renamed")));
    test.removePolicy(policy);

    awaitEmptyLedger();
    assertThat(test.has(configMap("renamed"))).isFalse();
    assertThat(test.has(MADE)).isTrue();
  }

  @Test
  void whatAnEditOfTheTriggerNoLongerNamesIsDeleted() {
    test.rule(GENERATE.replace("made", "'made-{{ request.object.data.key }}'"));
    test.create("alice", configMapWith("trigger", "role: trigger"));
    Eventually.holds("the first", () -> test.has(configMap("made-v")));
    test.update("alice", TRIGGER, data("key", "w"));

    Eventually.holds(
        "the swap", () -> test.has(configMap("made-w")) && !test.has(configMap("made-v")));
  }

  @Test
  void onlyAUserWhomTheRuleCoversDeletesATargetWithItsTrigger() {
    test.policy(
        "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {background: false, rules: [{name: r,"
            + " match: {any: [{resources: {kinds: [ConfigMap], names: [a, b, c]}}]},"
            + " exclude: {any: [{subjects: [{kind: User, name: admin}]}]}, "
            + ONE_EACH
            + "}]}}");
    Stream.of("a", "b", "c").forEach(name -> test.create("alice", configMapWith(name, "")));
    Eventually.holds("the targets", () -> test.stored("generation").size() == 3);

    test.delete("admin", configMap("a"));
    test.delete("alice", configMap("b"));
    Eventually.holds("both to be judged", () -> test.stored("generation").size() == 1);
    test.resources.delete(configMap("c"));
    test.settle();
    test.skip(Duration.ofSeconds(6));

    awaitEmptyLedger();
    assertThat(Stream.of("a", "b", "c").filter(it -> test.has(configMap("made-" + it))))
        .containsExactly("a");
  }

  private long targets() {
    return IntStream.range(0, 6).filter(i -> test.has(configMap("made-t" + i))).count();
  }

  private Ref generateSix() {
    Ref policy = test.rule(ONE_EACH);
    IntStream.range(0, 6)
        .forEach(i -> test.create("alice", configMapWith("t" + i, "role: trigger")));
    Eventually.holds("the targets", () -> targets() == 6);
    return policy;
  }

  @Test
  void aPolicyThatIsDeletedAndCreatedAgainAtOnceKeepsAllItsTargets() {
    test.removePolicy(generateSix());
    test.rule(ONE_EACH);
    Threads.pause(Duration.ofSeconds(1));
    test.settle();

    assertThat(test.server.requests()).noneMatch(it -> it.matches("DELETE .*/made-.*"));
    assertThat(test.stored("generation")).hasSize(6);
  }

  @Test
  void onceTargetsHaveBegunToGoAllDoWhateverHappensNext() {
    Ref policy = generateSix();
    test.server.forbid(request -> request.matches("DELETE .*/made-t[012]"));
    test.removePolicy(policy);
    Eventually.holds("the first to go", () -> targets() == 3);
    test.resign();
    test.rule(ONE_EACH);
    test.server.forbid(request -> false);
    test.lead();

    Eventually.holds("the decision to be carried out", () -> test.stored("retirement").isEmpty());
    assertThat(targets()).isZero();
  }

  @Test
  void aLeaderThatStoppedBeforeRecordingItsWorkLeavesNoSecondTargetWithARandomName() {
    ApiResource configMaps = ApiResource.namespaced("v1", "ConfigMap", "configmaps");
    String made = Desired.PREFIX + "trigger-uid";
    test.rule(
        GENERATE.replace("made", "\"made-{{ random('[a-z]{12}') }}\"").replace("true", "false"));
    test.server.forbid(request -> request.matches("PUT .*checkpoint-triggers.*"));
    test.create("alice", configMapWith("first", "role: trigger"));
    Eventually.holds("the target", () -> test.list(configMaps, made).size() == 1);
    test.resign();
    test.server.forbid(request -> false);
    test.store(configMapWith("second", "role: trigger"));

    test.lead();
    test.skip(Duration.ofSeconds(6));

    Eventually.holds("the other's target", () -> test.list(configMaps, made).size() > 1);
    test.settle();
    assertThat(test.list(configMaps, made))
        .map(it -> Trees.label(it, made))
        .hasSize(2)
        .doesNotHaveDuplicates();
  }

  @Test
  void aRetryAfterAConflictDoesNotMutateTheOtherTargetsAgain() {
    List<Ref> tallies =
        Stream.of("tally-a", "tally-b")
            .map(it -> Ref.of(test.store(configMapWith(it, ""))))
            .toList();
    test.rule(
        "mutate: {targets: [{apiVersion: v1, kind: ConfigMap, namespace: shop, name: 'tally-*'}], patchStrategicMerge: {data: {key: '{{ target.data.key }}+'}}}");
    test.server.answerOnce(
        "PUT /api/v1/namespaces/shop/configmaps/tally-a", 409, "message: changed");
    test.create("alice", configMapWith("trigger", "role: trigger"));
    Eventually.holds(
        "the retry", () -> !test.get(tallies.get(0)).at("/data/key").asText().equals("v"));
    test.settle();

    assertThat(tallies)
        .map(ref -> test.get(ref).at("/data/key").asText())
        .containsExactly("v+", "v+");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theControllersOwnRequestsAreSkippedUnlessTheRuleWantsThem(boolean skips) {
    test.rule("skipBackgroundRequests: " + skips + ", " + ONE_EACH);
    test.create(FakeApiServer.USER, configMapWith("own", "role: trigger"));
    test.create("alice", configMapWith("theirs", "role: trigger"));
    Eventually.holds("the other's target", () -> test.has(configMap("made-theirs")));
    test.skip(Duration.ofSeconds(10));
    test.settle();

    assertThat(test.has(configMap("made-own"))).isEqualTo(!skips);
  }

  private static final String SECRET =
      "{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: s}, data: {key: aHVudGVyMg==}}";

  private static String onSecrets(String body) {
    return TestPolicies.oneRule("p", "", "kinds: [Secret], namespaces: [shop]", body);
  }

  @Test
  void noHashOfASecretIsStoredYetItsChangeIsEvidence() {
    test.policy(
        onSecrets(
            "preconditions: {all: [{key: '{{ request.object.data.key }}', operator: Equals, value: aHVudGVyMg==}]}, "
                + GENERATE));
    JsonNode secret = test.create("alice", SECRET);
    Eventually.holds("the target", () -> test.has(MADE));
    assertThat(test.stored("generation").toString())
        .contains("triggerState")
        .doesNotContain(Trees.fingerprint(secret));

    test.update("alice", Ref.of(secret), data("key", "b3RoZXI="));
    Eventually.holds("the target to go", () -> !test.has(MADE));
  }

  @Test
  void anErrorThatQuotesASecretIsWithheldFromTheLog() {
    String rule =
        GENERATE.replace(
            "{a: b}", "{a: \"{{ time_add(base64_decode(request.object.data.key), '1h') }}\"}");
    PolicySet set = TestPolicies.compile(onSecrets(rule));
    JsonNode secret = FakeApiServer.yaml(SECRET);
    TriggerRequest trigger =
        new TriggerRequest(secret, TestController.review("alice", Operation.CREATE, secret, null));
    List<RuleResult> results =
        set.evaluate(trigger.request(), EvaluationOptions.defaults().withPhases(Phase.GENERATE))
            .results();
    assertThat(results.get(0).message()).contains("hunter2");

    assertThatThrownBy(
            () -> Results.requireSuccess(new RuleRun(results.get(0).rule(), trigger, results)))
        .hasMessageContaining("withheld")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aClonedElementsPreconditionThatTheTargetMadeFalseIsNoEvidence() {
    test.store(configMapWith("source", ""));
    generate(
        "generate: {synchronize: true, foreach: [{list: request.object.data.*, "
            + NONE_YET
            + "apiVersion: v1, kind: ConfigMap, namespace: shop, name: made, clone: {namespace: shop, name: source}}]}");
    test.update("alice", TRIGGER, label("note", "x"));
    test.settle();
    assertThat(test.server.requests()).noneMatch(it -> it.matches("DELETE .*/made"));

    test.resources.delete(configMap("source"));
    Eventually.holds("the target to go", () -> !test.has(MADE));
  }

  @Test
  void aGeneratingPolicyDropsATargetForItsTriggerOrAnEditButNotForTheTargetItself() {
    String policy =
        """
        apiVersion: policies.kyverno.io/v1
        kind: GeneratingPolicy
        metadata: {name: g}
        spec:
          evaluation: {synchronize: {enabled: true}}
          matchConstraints:
            resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps], resourceNames: [trigger]}]
          variables:
            - {name: all, expression: 'resource.List("v1", "configmaps", "shop").items'}
          generate:
            - expression: >-
                (variables.all.exists(it, it.metadata.name == "made") ? ["NAME-" + object.data.key] : ["NAME-" + object.data.key, "made"])
                .all(name, generator.apply("shop", [{"apiVersion": dyn("v1"), "kind": dyn("ConfigMap"), "metadata": dyn({"name": name})}]))
        """;
    test.policy(policy.replace("NAME", "a"));
    test.create("alice", configMapWith("trigger", ""));
    Eventually.holds("the targets", () -> test.has(MADE) && test.has(configMap("a-v")));

    test.update("alice", TRIGGER, data("key", "w"));
    Eventually.holds("the swap", () -> test.has(configMap("a-w")) && !test.has(configMap("a-v")));
    test.settle();
    assertThat(test.server.requests()).noneMatch(it -> it.matches("DELETE .*/made"));

    test.policy(policy.replace("NAME", "b"));
    Eventually.holds("the edit", () -> test.has(configMap("b-w")) && !test.has(configMap("a-w")));
  }
}
