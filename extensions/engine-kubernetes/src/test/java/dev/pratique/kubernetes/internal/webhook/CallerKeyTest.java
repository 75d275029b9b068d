package dev.pratique.kubernetes.internal.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.FailurePolicy;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Resources;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CallerKeyTest {
  private static final Route CLOSED = Route.all(false, FailurePolicy.FAIL);
  private static final Route CHANGES = CLOSED.forChanges();

  private final FakeApiServer server = new FakeApiServer();
  private final Resources resources = server.connect().resources();
  private final Function<Route, String> tokens = replica(0).tokens().orElseThrow();

  @AfterEach
  void stop() {
    server.close();
  }

  private CallerKey replica(int hoursLater) {
    return new CallerKey(
        resources,
        "pratique",
        Clock.fixed(Instant.EPOCH.plus(Duration.ofHours(hoursLater)), ZoneOffset.UTC));
  }

  private static boolean accepts(CallerKey key, Route route, String token) {
    return key.accepts(new Route.Call(route, token, null), Api.patiently());
  }

  @Test
  void anotherReplicaAcceptsTheRegisteredTokenAndNoOther() {
    assertThat(accepts(replica(0), CHANGES, tokens.apply(CHANGES))).isTrue();
    assertThat(accepts(replica(0), CHANGES, "")).isFalse();
    assertThat(accepts(replica(0), CHANGES, "0".repeat(32))).isFalse();
  }

  @Test
  void theTokenThatAFailedCallShowsChangesNothingAndSoonExpires() {
    String shown = tokens.apply(CLOSED);

    assertThat(accepts(replica(0), CHANGES, shown)).isFalse();
    assertThat(accepts(replica(0), Route.all(false, FailurePolicy.IGNORE), shown)).isFalse();
    assertThat(accepts(replica(1), CLOSED, shown)).isTrue();
    assertThat(accepts(replica(2), CLOSED, shown)).isFalse();
  }

  @Test
  void aTokenThatWasAcceptedExpiresOnTheSameReplica() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    InstantSource time = now::get;
    CallerKey running = new CallerKey(resources, "pratique", time.withZone(ZoneOffset.UTC));
    assertThat(accepts(running, CLOSED, tokens.apply(CLOSED))).isTrue();

    now.set(Instant.EPOCH.plus(Duration.ofHours(2)));

    assertThat(accepts(running, CLOSED, tokens.apply(CLOSED))).isFalse();
  }

  @Test
  void aDeletedSecretIsPutBackAsItWas() {
    CallerKey running = replica(0);
    running.refresh();

    resources.delete(new Ref("v1", "Secret", "pratique", "pratique-webhook-key"));
    running.refresh();

    assertThat(accepts(replica(0), CHANGES, tokens.apply(CHANGES))).isTrue();
  }
}
