package dev.pratique.kubernetes.internal.election;

import dev.pratique.Deadline;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;

/**
 * A Lease that knows how long its last renewal is good for. The client's elector looks at the time
 * only between requests, so while one hangs it would go on leading beside its successor.
 * Thread-safe.
 */
public final class TimedLease extends LeaseLock {
  private final Duration renewWithin;
  private volatile Deadline held = Deadline.after(Duration.ZERO);

  public TimedLease(String namespace, String name, String identity, Duration renewWithin) {
    super(namespace, name, identity);
    this.renewWithin = renewWithin;
  }

  /** Returns whether no other replica can have taken over yet. This never waits for a request. */
  public boolean isHeld() {
    return !held.isExpired();
  }

  public void markLost() {
    held = Deadline.after(Duration.ZERO);
  }

  @Override
  public synchronized void create(KubernetesClient client, LeaderElectionRecord claim) {
    write(claim, () -> super.create(client, claim));
  }

  @Override
  public synchronized void update(KubernetesClient client, LeaderElectionRecord claim) {
    write(claim, () -> super.update(client, claim));
  }

  private void write(LeaderElectionRecord claim, Runnable request) {
    boolean ours = identity().equals(claim.getHolderIdentity());
    Deadline until = Deadline.after(ours ? renewWithin : Duration.ZERO);
    request.run();
    held = until;
  }
}
