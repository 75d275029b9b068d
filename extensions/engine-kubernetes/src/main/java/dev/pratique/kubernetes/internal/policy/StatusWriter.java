package dev.pratique.kubernetes.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Policy;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the status of each stored policy, once for each change of what it says. What somebody else
 * writes is left until then, so that two controllers side by side do not take turns for ever.
 */
public final class StatusWriter implements AutoCloseable {
  private static final String TASK = "policy status";

  /** All that a status is made from. */
  private record Facts(
      Policies.Compiled compiled, Enforcement.Native generated, List<String> unreadable) {}

  private final Connection connection;
  private final Policies policies;
  private final Enforcement enforcement;
  private final Clock clock;
  private final ListingRights rights;
  private final WorkQueue queue = new WorkQueue("status");
  private final Map<PolicyId, Facts> reported = new HashMap<>();
  private final List<Runnable> endings;

  public StatusWriter(
      Connection connection, Policies policies, Enforcement enforcement, Clock clock) {
    this.connection = connection;
    this.policies = policies;
    this.enforcement = enforcement;
    this.clock = clock;
    this.rights = new ListingRights(connection);
    this.endings =
        List.of(
            policies.changes().listen(this::changed),
            enforcement.nativeChanges().listen(this::changed));
    // Nothing announces a new permission.
    queue.every(TASK, Duration.ofSeconds(30), this::writeChanged);
    changed();
  }

  private void changed() {
    queue.add(TASK, Duration.ofMillis(100), this::writeChanged);
  }

  private void writeChanged() {
    if (!policies.isLoaded()) {
      return;
    }
    Map<PolicyId, Policies.Compiled> documents = policies.documents();
    Map<PolicyId, Policy> running = new HashMap<>();
    policies.current().policies().forEach(policy -> running.put(PolicyId.of(policy), policy));
    enforcement.await();
    reported.keySet().retainAll(documents.keySet());
    documents.forEach(
        (id, compiled) -> {
          Policy policy = running.get(id);
          List<String> unreadable =
              policy == null || id.group().equals(PolicyKinds.CLASSIC)
                  ? List.of()
                  : rights.lackingFor(policy);
          Facts facts = new Facts(compiled, enforcement.nativeOf(id), unreadable);
          if (!id.isException() && !facts.equals(reported.get(id))) {
            queue.add("the status of " + id, () -> write(id, policy, facts));
          }
        });
  }

  private void write(PolicyId id, @Nullable Policy policy, Facts facts) {
    PolicyStatus status = new PolicyStatus(facts.compiled(), policies.status(id), clock.instant());
    ObjectNode wanted =
        id.group().equals(PolicyKinds.CLASSIC)
            ? status.classic(policy, facts.generated())
            : status.cel(policy, facts.generated(), facts.unreadable());
    // What the watch has seen may be older than our own last write.
    if (reported.containsKey(id) || !status.has(wanted)) {
      JsonNode document = facts.compiled().document();
      ObjectNode patch = Trees.object();
      // A policy that has been made again under its name must not get the status of the old one.
      patch.putObject("metadata").put("uid", Trees.uid(document));
      patch.set("status", wanted);
      try {
        connection.resources().merge(Ref.of(document), "status", patch);
      } catch (ApiException e) {
        if (!e.isInvalid() || !patch.at("/status").has("autogen")) {
          throw e;
        }
        // The rules for controllers can fail the schema, and must not keep the conditions out.
        wanted.putNull("autogen");
        connection.resources().merge(Ref.of(document), "status", patch);
      }
    }
    reported.put(id, facts);
  }

  @Override
  public void close() {
    endings.forEach(Runnable::run);
    queue.close();
  }
}
