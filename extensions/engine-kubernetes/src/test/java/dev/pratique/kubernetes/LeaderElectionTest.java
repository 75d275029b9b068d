package dev.pratique.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LeaderElectionTest {
  @Test
  void theWorkStopsWhileARenewalHangsAndResumesWithTheNext() {
    AtomicInteger running = new AtomicInteger();
    try (FakeApiServer server = new FakeApiServer();
        Cluster cluster = Cluster.open(server.client());
        LeaderElection election =
            LeaderElection.builder(cluster, "pratique")
                .leaseDuration(Duration.ofSeconds(2))
                .job(
                    () -> {
                      running.incrementAndGet();
                      return running::decrementAndGet;
                    })
                .start()) {
      Eventually.holds("the work", () -> election.isLeader() && running.get() == 1);

      synchronized (server) {
        Eventually.holds("its end", () -> !election.isLeader() && running.get() == 0);
      }

      Eventually.holds("the work again", () -> election.isLeader() && running.get() == 1);
    }
    assertThat(running).hasValue(0);
  }
}
