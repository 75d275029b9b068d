package dev.pratique.kubernetes.internal.background.handover;

import static dev.pratique.kubernetes.internal.background.TestController.configMap;
import static dev.pratique.kubernetes.internal.background.TestController.configMapWith;
import static dev.pratique.kubernetes.internal.background.TestController.data;
import static dev.pratique.kubernetes.internal.background.TestController.review;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Operation;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.internal.background.TestController;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class HandOverTest {
  private static final String GENERATE =
      "generate: {apiVersion: v1, kind: ConfigMap, namespace: shop, name: 'made-{{ request.object.metadata.name }}', data: {data: {a: b}}}";
  private static final Ref LOGIN = new Ref("v1", "Secret", "shop", "login");
  private static final String SECRET =
      "{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: login, annotations: {copy: '"
          + "hunter2 ".repeat(10)
          + "'}}, data: {password: hunter2}}";

  private final TestController test = new TestController();

  @AfterEach
  void stop() {
    test.close();
  }

  private void onSecrets(String operations, String body) {
    test.policy(
        "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {background: false, rules: [{name: r,"
            + " match: {any: [{resources: {kinds: [Secret], operations: [%s]}}]}, %s}]}}"
                .formatted(operations, body));
  }

  private long storedRequests() {
    return test.server.requests().stream()
        .filter(it -> it.startsWith("POST /api/v1/namespaces/pratique/secrets"))
        .count();
  }

  @Test
  void theLeaderIsGivenOnlyRequestsThatMatchedAndWentThrough() {
    test.rule(GENERATE);
    ObjectNode denied = test.store(configMapWith("denied", "role: trigger")).deepCopy();
    Trees.child(denied, "metadata").put("uid", "never-stored");
    test.admit(review("alice", Operation.CREATE, denied, null));
    ObjectNode dryRun =
        review("alice", Operation.CREATE, test.store(configMapWith("dry", "role: trigger")), null);
    Trees.child(dryRun, "request").put("dryRun", true);
    test.admit(dryRun);
    test.create("alice", configMapWith("other", ""));
    test.create("alice", configMapWith("wanted", "role: trigger"));
    Eventually.holds("the work", () -> test.stored("work").size() >= 2);
    test.settle();

    assertThat(test.stored("work"))
        .hasSize(2)
        .allMatch(it -> it.at("/review/request/object").isEmpty());

    test.skip(Duration.ofMinutes(2));
    test.lead();

    Eventually.holds("both to be done with", () -> test.stored("work").isEmpty());
    assertThat(
            Stream.of("denied", "dry", "other", "wanted")
                .filter(it -> test.has(configMap("made-" + it))))
        .containsExactly("wanted");
  }

  @Test
  void theLeaderStoresNothingForWorkThatItsSuccessorWouldFind() {
    test.lead().rule(GENERATE);
    test.create("alice", configMapWith("trigger", "role: trigger"));
    Eventually.holds("the target", () -> test.has(configMap("made-trigger")));

    assertThat(test.state.get("checkpoint", "triggers"))
        .as("where the successor starts")
        .isPresent();
    assertThat(test.server.requests()).noneMatch(it -> it.contains("pratique-work-"));
    assertThat(test.stored("work")).isEmpty();
  }

  @Test
  void anAuditOfSecretsStoresNothingAndNeedsNoLeader() {
    onSecrets("CREATE, UPDATE", "validate: {pattern: {metadata: {labels: {team: '?*'}}}}");
    Ref report =
        new Ref(
            "wgpolicyk8s.io/v1alpha2",
            "PolicyReport",
            "shop",
            Trees.uid(test.create("alice", SECRET)));

    Eventually.holds("the report", () -> test.get(report).at("/summary/fail").asInt() == 1);
    assertThat(storedRequests()).isZero();
  }

  @Test
  void noDataOfASecretIsStoredAndRulesStillSeeIt() {
    onSecrets(
        "CREATE, UPDATE",
        "preconditions: {all: [{key: '{{ request.object.data.password }}', operator: Equals, value: 'hunter*'}]}, "
            + GENERATE.replace(
                "a: b}}", "a: '{{ request.object.data.password }}'}}, synchronize: true"));
    test.create("alice", SECRET);
    test.update("alice", LOGIN, data("password", "hunter3"));
    Eventually.holds("the work", () -> test.stored("work").size() == 2);
    assertThat(test.stored("work")).asString().doesNotContain("hunter");

    test.lead();
    Eventually.holds(
        "the target",
        () -> test.get(configMap("made-login")).at("/data/a").asText().equals("hunter3"));
    assertThat(test.stored("generation")).hasSize(1).asString().doesNotContain("hunter");

    test.update("alice", LOGIN, data("password", "other"));
    Eventually.holds("it to go with the precondition", () -> !test.has(configMap("made-login")));
  }

  @Test
  void aRuleThatReadsWhatASecretHeldRunsWhereItWasAdmitted() {
    onSecrets(
        "UPDATE, DELETE",
        "generate: {apiVersion: v1, kind: ConfigMap, namespace: shop, name: 'was-{{ request.oldObject.data.password }}', data: {data: {a: b}}}");
    test.store(SECRET);
    test.update("alice", LOGIN, data("password", "hunter3"));
    Eventually.holds("the update's", () -> test.has(configMap("was-hunter2")));
    test.delete("alice", LOGIN);
    Eventually.holds("the deletion's", () -> test.has(configMap("was-hunter3")));

    assertThat(test.stored("work")).asString().doesNotContain("hunter");
  }

  @Test
  void theBacklogIsBoundedAndWhatOnlyARequestTellsIsStillDone() {
    for (int i = 0; i < Backlog.MOST_ITEMS - 1; i++) {
      test.resources.create(test.state.secret(WorkItem.TYPE, "old-" + i, Trees.object()));
    }
    onSecrets("CREATE", GENERATE.replace("a: b", "a: '{{ request.userInfo.username }}'"));
    test.create("alice", SECRET);
    Eventually.holds("the last place to be taken", () -> storedRequests() == Backlog.MOST_ITEMS);
    test.create("bob", SECRET.replace("login", "late"));

    Eventually.holds(
        "the work", () -> test.get(configMap("made-late")).at("/data/a").asText().equals("bob"));
    assertThat(storedRequests()).isEqualTo(Backlog.MOST_ITEMS);
  }
}
