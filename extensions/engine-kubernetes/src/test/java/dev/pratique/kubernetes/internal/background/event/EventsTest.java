package dev.pratique.kubernetes.internal.background.event;

import static dev.pratique.kubernetes.FakeApiServer.yaml;
import static dev.pratique.kubernetes.internal.background.TestController.configMapWith;
import static dev.pratique.kubernetes.internal.background.TestController.review;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Operation;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.internal.background.TestController;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.spi.ApiResource;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class EventsTest {
  private final TestController test = new TestController();

  @AfterEach
  void stop() {
    test.close();
  }

  private List<JsonNode> events() {
    return test.list(ApiResource.namespaced("v1", "Event", "events"), "");
  }

  private List<String> await(int count) {
    Eventually.holds(count + " Events", () -> events().size() >= count);
    return events().stream()
        .map(
            event ->
                Stream.of(
                        "/metadata/namespace",
                        "/involvedObject/kind",
                        "/reason",
                        "/action",
                        "/reportingComponent",
                        "/message")
                    .map(field -> event.at(field).asText())
                    .collect(Collectors.joining("|")))
        .toList();
  }

  private ObjectNode creation(String name) {
    return review("alice", Operation.CREATE, yaml(configMapWith(name, "role: trigger")), null);
  }

  @Test
  void aViolationThatIsAdmittedIsToldOnThePolicyAndTheResourceByAdmissionAndByTheScan() {
    test.rule("validate: {message: no way, deny: {}}");
    test.create("alice", configMapWith("a", "role: trigger"));
    test.lead();

    assertThat(await(4))
        .containsExactlyInAnyOrder(
            "default|ClusterPolicy|PolicyViolation|Resource Passed|kyverno-admission|ConfigMap shop/a: [r] fail; no way",
            "shop|ConfigMap|PolicyViolation|Resource Passed|kyverno-admission|policy p/r fail: no way",
            "default|ClusterPolicy|PolicyViolation|Resource Passed|kyverno-scan|ConfigMap shop/a: [r] fail; no way",
            "shop|ConfigMap|PolicyViolation|Resource Passed|kyverno-scan|policy p/r fail: no way");
  }

  @Test
  void repeatedDenialsAreCountedInOneEventAndADryRunInNone() {
    test.rule("validate: {failureAction: Enforce, message: no way, deny: {}}");
    ObjectNode dryRun = creation("dry");
    Trees.child(dryRun, "request").put("dryRun", true);
    test.admit(dryRun);
    assertThat(test.admit(creation("a"))).isFalse();
    await(1);
    IntStream.range(0, 50).forEach(i -> test.admit(creation("a")));
    test.skip(Duration.ofSeconds(11));

    Eventually.holds("the count", () -> events().get(0).path("count").asInt() == 51);
    assertThat(await(1))
        .containsExactly(
            "default|ClusterPolicy|PolicyViolation|Resource Blocked|kyverno-admission|ConfigMap shop/a: [r] fail (blocked); no way");
  }

  @Test
  void aFloodFromOnePolicyIsCutOffAndLeavesRoomForAnother() {
    test.rule("validate: {failureAction: Enforce, deny: {}}");
    test.policy(
        "{apiVersion: kyverno.io/v1, kind: Policy, metadata: {name: quiet, namespace: shop}, spec: {rules: [{name: r,"
            + " match: {any: [{resources: {kinds: [Secret]}}]}, validate: {failureAction: Enforce, message: '{{ request.object.data.k }}', deny: {}}}]}}");
    int flood = 2 * EventWriter.MOST_WAITING;
    IntStream.range(0, flood).forEach(i -> test.admit(creation("a" + i)));
    test.admit(
        review(
            "alice",
            Operation.CREATE,
            yaml(
                "{apiVersion: v1, kind: Secret, metadata: {namespace: shop, name: s}, data: {k: hunter2}}"),
            null));

    Eventually.holds("the other's Event", () -> events().toString().contains("quiet"));
    assertThat(await(1))
        .hasSizeLessThan(EventWriter.MOST_WAITING)
        .contains(
            "shop|Policy|PolicyViolation|Resource Blocked|kyverno-admission|Secret shop/s: [r] fail (blocked); withheld, since it may quote a Secret");
  }

  @Test
  void aGenerationThatFailsIsToldOnThePolicy() {
    test.lead()
        .rule(
            "generate: {apiVersion: v1, kind: ResourceQuota, namespace: shop, name: made, data: {spec: {}}}");
    test.server.answerOnce(
        "POST /api/v1/namespaces/shop/resourcequotas", 403, "message: not allowed");
    test.create("alice", configMapWith("a", "role: trigger"));

    assertThat(await(1))
        .containsExactly(
            "default|ClusterPolicy|PolicyError|None|kyverno-generate|policy p/r error: not allowed");
  }

  @Test
  void aLongMessageIsCutBetweenCharacters() {
    Event event =
        new Event(
            Trees.object(), Trees.object(), Event.Reason.ERROR, "", "", "\uD83D\uDE00".repeat(300));

    assertThat(event.message()).isEqualTo("\uD83D\uDE00".repeat(255) + "...");
  }
}
