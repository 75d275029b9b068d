package dev.pratique.kubernetes.internal.background.change;

import static dev.pratique.kubernetes.internal.background.TestController.configMap;
import static dev.pratique.kubernetes.internal.background.TestController.configMapWith;
import static dev.pratique.kubernetes.internal.background.TestController.data;
import static dev.pratique.kubernetes.internal.background.TestController.label;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Operation;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.internal.background.TestController;
import dev.pratique.kubernetes.internal.client.Ref;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rule counts its runs, so that one too many shows as well as one too few. */
@Execution(ExecutionMode.CONCURRENT)
class CatchUpTest {
  private static final Ref TRIGGER = configMap("trigger");

  private final TestController test = new TestController().lead();

  @AfterEach
  void stop() {
    test.close();
  }

  private void count(String operations, String preconditions) {
    test.store(configMapWith("tally", ""));
    test.policy(
        """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: count}
        spec:
          background: false
          rules:
            - name: count
              match: {any: [{resources: {kinds: [ConfigMap], operations: [%s], selector: {matchLabels: {role: trigger}}}}]}
              preconditions: {all: [%s]}
              mutate:
                targets: [{apiVersion: v1, kind: ConfigMap, namespace: shop, name: tally}]
                patchStrategicMerge: {data: {key: "{{ target.data.key }} {{ request.operation }}"}}
        """
            .formatted(operations, preconditions));
  }

  /** Lets the head start pass, and checks the operations that the rule has run for. */
  private void assertRuns(String operations) {
    test.settle();
    test.skip(Duration.ofSeconds(6));
    Eventually.holds(operations, () -> runs().length() >= operations.length());
    test.settle();
    assertThat(runs()).isEqualTo(operations);
  }

  private String runs() {
    return test.get(configMap("tally")).at("/data/key").asText().substring(1).strip();
  }

  @Test
  void lostRequestsOfEachOperationAreMadeUpForOnce() {
    count("CREATE, UPDATE, DELETE", "");
    test.store(configMapWith("trigger", "role: trigger"));
    assertRuns("CREATE");
    test.edit(TRIGGER, data("key", "new"));
    assertRuns("CREATE UPDATE");
    test.resign();
    test.lead();
    test.resources.delete(TRIGGER);
    assertRuns("CREATE UPDATE DELETE");
  }

  @ParameterizedTest
  @CsvSource({
    "objectSelector, In, ''",
    "objectSelector, NotIn, CREATE",
    "namespaceSelector, In, ''",
    "namespaceSelector, NotIn, CREATE"
  })
  void onlyWhatTheOperatorsSelectorsSendToTheWebhooksIsMadeUpFor(
      String selector, String operator, String runs) {
    test.store(
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {namespace: pratique, name: kyverno}
        data:
          webhooks: '{"%s": {"matchExpressions": [{"key": "team", "operator": "%s", "values": ["a"]}]}}'
        """
            .formatted(selector, operator));
    count("CREATE", "");
    test.store(configMapWith("trigger", "role: trigger"));

    assertRuns(runs);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "request.resource.resource != `configmaps`; ''",
        "request.resource.resource != `leases` && object.metadata.name == `trigger`; CREATE",
        "!has(request.userInfo.groups) || !(`system:nodes` in request.userInfo.groups); ''"
      })
  void onlyWhatCertainlyMetTheOperatorsConditionsIsMadeUpFor(String condition, String runs) {
    test.store(
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {namespace: pratique, name: kyverno}
        data:
          matchConditions: |
            [{"name": "c", "expression": "%s"}]
        """
            .formatted(condition.replace('`', '\'')));
    count("CREATE", "");
    test.store(configMapWith("trigger", "role: trigger"));
    assertRuns(runs);
  }

  @Test
  void requestsThatArriveAreNotRunAgainByThisLeaderOrTheNext() {
    count("CREATE, UPDATE, DELETE", "");
    test.create("alice", configMapWith("trigger", "role: trigger"));
    assertRuns("CREATE");
    test.update("alice", TRIGGER, data("key", "new"));
    test.settle();
    test.resign();
    test.lead();
    assertRuns("CREATE UPDATE");
    test.delete("alice", TRIGGER);
    assertRuns("CREATE UPDATE DELETE");
  }

  @Test
  void anUpdateInALongOutageIsMadeUpForAndWhatPredatesThePolicyIsNot() {
    test.store(configMapWith("untouched", "role: trigger"));
    test.store(configMapWith("trigger", ""));
    count("CREATE, UPDATE", "");
    test.resign();
    test.skip(Duration.ofHours(1));
    test.edit(TRIGGER, label("role", "trigger"));
    test.skip(Duration.ofDays(3));
    test.lead();

    assertRuns("UPDATE");
  }

  @Test
  void aRequestThatArrivesAfterCatchingUpIsDropped() {
    count("CREATE", "");
    JsonNode review =
        TestController.review(
            "alice", Operation.CREATE, test.store(configMapWith("trigger", "role: trigger")), null);
    assertRuns("CREATE");
    test.skip(Duration.ofSeconds(-6));
    test.admit(review);

    assertRuns("CREATE");
  }

  @Test
  void theRequestOfAnExcludedUserIsNotTakenForALostOne() {
    count("CREATE, UPDATE", "");
    test.create("trusted", configMapWith("trigger", "role: trigger"));
    test.store(configMapWith("trigger", "role: trigger").replace("shop", "excluded"));
    // The head start must not be skipped while the request is still on its way to the leader.
    Eventually.holds(
        "a mark",
        () -> test.stored("checkpoint").stream().anyMatch(it -> !it.path("done").isEmpty()));
    assertRuns("");
  }

  @Test
  void theRequestOfAnExcludedUserIsNotOvertakenWhileTheLeaderIsBusy() {
    count("CREATE", "");
    String slow = "GET /api/v1/namespaces/shop/configmaps/slow";
    test.server.hold(slow::equals);
    test.store(configMapWith("slow", "role: trigger"));
    test.settle();
    test.skip(Duration.ofSeconds(6));
    Eventually.holds("the leader to be busy", () -> test.server.requests().contains(slow));

    JsonNode trigger = test.store(configMapWith("trigger", "role: trigger"));
    test.settle();
    test.admit(TestController.review("trusted", Operation.CREATE, trigger, null));
    Eventually.holds("the hand-over", () -> !test.stored("work").isEmpty());
    test.settle();
    test.skip(Duration.ofSeconds(6));
    test.server.hold(request -> false);
    Eventually.holds("the delivery", () -> test.stored("work").isEmpty());
    assertRuns("CREATE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"request.oldObject.data.key", "request.userInfo.username"})
  void whatCannotBeKnownIsNotGuessed(String variable) {
    test.store(configMapWith("trigger", "role: trigger"));
    count("UPDATE", "{key: \"{{ " + variable + " || '' }}\", operator: NotEquals, value: x}");
    test.edit(TRIGGER, data("key", "new"));
    assertRuns("");

    test.update("alice", TRIGGER, data("key", "newer"));
    assertRuns("UPDATE");
  }
}
