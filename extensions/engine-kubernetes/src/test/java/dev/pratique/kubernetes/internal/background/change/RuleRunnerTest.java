package dev.pratique.kubernetes.internal.background.change;

import static dev.pratique.kubernetes.TestWorkplace.clusterPolicy;
import static dev.pratique.kubernetes.TestWorkplace.configMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Rule;
import dev.pratique.kubernetes.TestWorkplace;
import dev.pratique.kubernetes.internal.background.Cause;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RuleRunnerTest {

  private static final Ref MADE = configMap("made");

  private final WorkQueue queue = new WorkQueue("test");
  private TestWorkplace test;
  private Ledger ledger;
  private Synchronizer synchronizer;
  private RuleRunner runner;
  private JsonNode trigger;

  @BeforeEach
  void start(@TempDir Path folder) {
    test = new TestWorkplace(folder);
    trigger = test.createConfigMap("trigger", "role: trigger");
    becomeLeader();
  }

  private void becomeLeader() {
    Targets targets = new Targets(test.resources);
    ledger = new Ledger(test.place.state());
    ledger.load();
    synchronizer = new Synchronizer(test.place, queue, ledger, targets, ref -> {});
    runner = new RuleRunner(test.place, targets, synchronizer);
  }

  @AfterEach
  void stop() {
    queue.close();
    test.close();
  }

  private void load(String body) throws IOException {
    test.load(
        clusterPolicy(
            "p",
            "rules:\n- {name: r, match: {any: [{resources: {kinds: [ConfigMap], selector: {matchLabels: {role: trigger}}}}]}, "
                + body
                + "}"));
  }

  private void generate(String settings) throws IOException {
    load(
        "generate: {apiVersion: v1, kind: ConfigMap, namespace: shop, name: made, data: {data: {a: b}}, "
            + settings
            + "}");
    runner.work(theRule()).accept(Cause.found(trigger));
  }

  private RuleId theRule() {
    return RuleId.of(test.place.rules(Rule.Type.values()).findFirst().orElseThrow());
  }

  private void resynchronize() {
    ledger.all().forEach(synchronizer::revisit);
    CountDownLatch done = new CountDownLatch(1);
    queue.add("the end", done::countDown);
    assertThat(Threads.await(done, Duration.ofMinutes(1))).isTrue();
  }

  private void edit(Ref ref, Consumer<ObjectNode> change) {
    ObjectNode stored = (ObjectNode) test.resources.find(ref).orElseThrow();
    change.accept(stored);
    test.resources.replace(stored);
  }

  @Test
  void withoutSynchronizeAnExistingTargetIsLeftAlone() throws IOException {
    JsonNode theirs = test.createConfigMap("made", "");

    generate("synchronize: false");

    assertThat(test.resources.find(MADE)).contains(theirs);
    assertThat(ledger.all()).isEmpty();
  }

  @Test
  void aNewLeaderUndoesEditsButKeepsWhatOthersAddedToTheMetadata() throws IOException {
    generate("synchronize: true");
    edit(MADE, it -> Trees.child(it, "data").put("a", "edited").put("extra", "x"));
    edit(MADE, it -> Trees.child(it, "metadata").putObject("annotations").put("theirs", "x"));

    becomeLeader();
    resynchronize();

    JsonNode made = test.resources.find(MADE).orElseThrow();
    assertThat(made.path("data")).hasToString("{\"a\":\"b\"}");
    assertThat(made.at("/metadata/annotations/theirs").asText()).isEqualTo("x");
    test.server.requests().clear();
    resynchronize();
    assertThat(test.server.requests()).isNotEmpty().allMatch(request -> request.startsWith("GET"));
  }

  @Test
  void aRuleWhoseNameNoLabelCanHoldStillOwnsItsTargets() throws IOException {
    test.load(
        clusterPolicy(
            "p",
            "rules: [{name: make a map, match: {any: [{resources: {kinds: [ConfigMap]}}]}, generate:"
                + " {apiVersion: v1, kind: ConfigMap, namespace: shop, name: made, synchronize: true, data: {data: {a: b}}}}]"));
    runner.work(theRule()).accept(Cause.found(trigger));

    assertThat(Trees.label(test.resources.find(MADE).orElseThrow(), Desired.PREFIX + "rule-name"))
        .matches("make-a-map-\\p{XDigit}{8}");

    test.load("");
    resynchronize();
    assertThat(test.resources.find(MADE)).isEmpty();
  }

  @Test
  void aTargetGoesWithItsTriggerEvenIfItOutlivesItsPolicy() throws IOException {
    generate("synchronize: true, orphanDownstreamOnPolicyDelete: true");
    test.resources.delete(Ref.of(trigger));

    resynchronize();

    assertThat(test.resources.find(MADE)).isEmpty();
    assertThat(ledger.all()).isEmpty();
  }

  @Test
  void anOrphanStaysWhenItsPolicyIsRemoved() throws IOException {
    generate("synchronize: true, orphanDownstreamOnPolicyDelete: true");
    test.load("");

    resynchronize();

    assertThat(test.resources.find(MADE)).isPresent();
    assertThat(ledger.all()).isEmpty();
  }

  @Test
  void aResourceThatHasTakenTheTargetsNameIsNotDeleted() throws IOException {
    generate("synchronize: true");
    test.resources.delete(MADE);
    JsonNode theirs = test.createConfigMap("made", "");
    test.load("");

    resynchronize();

    assertThat(test.resources.find(MADE)).contains(theirs);
  }

  @Test
  void aRetryAfterAConflictDoesNotMutateTheOtherTargetsAgain() throws IOException {
    List<Ref> targets =
        Stream.of("tally-a", "tally-b")
            .map(name -> Ref.of(test.createConfigMap(name, "")))
            .toList();
    load(
        "mutate: {targets: [{apiVersion: v1, kind: ConfigMap, namespace: shop, name: 'tally-*'}], patchStrategicMerge: {data: {key: '{{ target.data.key }}+'}}}");
    test.server.answerOnce(
        "PUT /api/v1/namespaces/shop/configmaps/tally-a", 409, "message: changed");
    Consumer<Cause> work = runner.work(theRule());

    assertThatThrownBy(() -> work.accept(Cause.found(trigger))).hasMessage("changed");
    work.accept(Cause.found(trigger));

    assertThat(targets)
        .map(ref -> test.resources.find(ref).orElseThrow().at("/data/key").asText())
        .containsExactly("v+", "v+");
  }
}
