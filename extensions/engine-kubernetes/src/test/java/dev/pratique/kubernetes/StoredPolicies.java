package dev.pratique.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.policy.ClusterFeed;
import dev.pratique.kubernetes.internal.policy.Policies;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.concurrent.CountDownLatch;

/** Policies that are stored in a fake API server and watched, with a clock that a test moves. */
public final class StoredPolicies implements AutoCloseable {
  public final FakeApiServer server = new FakeApiServer();
  public final Connection connection = server.connect();
  public final Policies policies = new Policies(PolicyEngine.create(), true);

  private final ClusterFeed feed = new ClusterFeed(connection, policies);
  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");

  public Clock clock() {
    InstantSource source = () -> now;
    return source.withZone(ZoneOffset.UTC);
  }

  public synchronized void pass(Duration time) {
    now = now.plus(time);
  }

  /** Creates or replaces a policy as its next generation, and waits until it is compiled. */
  public Ref store(String yaml) {
    ObjectNode policy = (ObjectNode) FakeApiServer.yaml(yaml);
    Ref ref = Ref.of(policy);
    JsonNode before = get(ref);
    policy.withObject("/metadata").put("generation", before.at("/metadata/generation").asInt() + 1);
    if (before.has("status")) {
      policy.set("status", before.path("status"));
    }
    CountDownLatch compiled = new CountDownLatch(1);
    Eventually.holds("loading", policies::isLoaded);
    Runnable stop = policies.changes().listen(compiled::countDown);
    if (before.isMissingNode()) {
      connection.resources().create(policy);
    } else {
      connection.resources().replace(policy);
    }
    Eventually.holds("compiling", () -> compiled.getCount() == 0);
    stop.run();
    return ref;
  }

  /** Returns a resource, or a missing node. */
  public JsonNode get(Ref ref) {
    return connection.resources().find(ref).orElse(MissingNode.getInstance());
  }

  @Override
  public void close() {
    feed.close();
    server.close();
  }
}
