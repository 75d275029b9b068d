package dev.pratique.kubernetes.internal.policy;

import static dev.pratique.kubernetes.TestPolicies.oneRule;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.StoredPolicies;
import dev.pratique.kubernetes.internal.client.Ref;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StatusWriterTest {
  private static final String CHECK = "validate: {pattern: {spec: {hostPID: false}}}";

  private final StoredPolicies stored = new StoredPolicies();
  private StatusWriter writer = start(Enforcement.BY_HOST);

  private StatusWriter start(Enforcement enforcement) {
    return new StatusWriter(stored.connection, stored.policies, enforcement, stored.clock());
  }

  @AfterEach
  void stop() {
    writer.close();
    stored.close();
  }

  private JsonNode statusAt(Ref policy, int generation) {
    Eventually.holds(
        "the status",
        () ->
            stored.get(policy).at("/status/conditions/0/observedGeneration").asInt() == generation);
    return stored.get(policy).path("status");
  }

  @Test
  void theStatusFollowsThePolicyAndKeepsTheTimeOfItsLastTransition() {
    Ref policy = stored.store(oneRule("p", "", "kinds: [Pod]", CHECK));
    JsonNode first = statusAt(policy, 1);
    assertThat(first.at("/rulecount/validate").asInt()).isEqualTo(1);
    assertThat(first.at("/autogen/rules").findValuesAsText("name"))
        .containsExactly("autogen-r", "autogen-cronjob-r");

    stored.pass(Duration.ofHours(1));
    JsonNode second = statusAt(stored.store(oneRule("p", "", "kinds: [Secret]", CHECK)), 2);
    assertThat(second.path("autogen")).hasToString("{}");
    assertThat(second.at("/conditions/0/lastTransitionTime").asText())
        .isEqualTo("2030-01-01T00:00:00Z");

    JsonNode broken =
        statusAt(stored.store(oneRule("p", "", "kinds: [Secret]", "validate: {patern: {}}")), 3)
            .at("/conditions/0");
    assertThat(broken.path("status").asText()).isEqualTo("False");
    assertThat(broken.path("message").asText())
        .contains("patern", "previous version stays in force");
    assertThat(broken.path("lastTransitionTime").asText()).isEqualTo("2030-01-01T01:00:00Z");
  }

  @Test
  void aNewLeaderWritesOnlyWhatDiffers() {
    Ref old = stored.store(oneRule("old", "", "kinds: [Pod]", CHECK));
    statusAt(old, 1);
    writer.close();
    Eventually.holds("the watch", () -> stored.policies.status(PolicyId.of(old)).has("conditions"));
    Ref fresh = stored.store(oneRule("fresh", "", "kinds: [Pod]", CHECK));
    stored.server.requests().clear();

    writer = start(Enforcement.BY_HOST);
    statusAt(fresh, 1);
    statusAt(stored.store(oneRule("last", "", "kinds: [Pod]", CHECK)), 1);

    assertThat(stored.server.requests()).noneMatch(request -> request.contains("/old"));
  }

  @Test
  void aPolicyIsNotReadyBeforeItsWebhookIsRegistered() {
    writer.close();
    Ref policy = stored.store(oneRule("p", "", "kinds: [Pod]", CHECK));
    AtomicInteger attempts = new AtomicInteger();
    AtomicBoolean registered = new AtomicBoolean();
    writer =
        start(
            () -> {
              attempts.incrementAndGet();
              if (!registered.get()) {
                throw new IllegalStateException("refused");
              }
            });
    Eventually.holds("another attempt", () -> attempts.get() > 1);
    assertThat(stored.get(policy).has("status")).isFalse();

    registered.set(true);
    assertThat(statusAt(policy, 1).at("/conditions/0/status").asText()).isEqualTo("True");
  }
}
