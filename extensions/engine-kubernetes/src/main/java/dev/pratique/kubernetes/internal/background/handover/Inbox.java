package dev.pratique.kubernetes.internal.background.handover;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.StateStore;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The leader's end of the {@link Outbox}. Thread-safe. */
public final class Inbox implements Informer.Listener, AutoCloseable {
  private final BackgroundContext context;
  private final WorkQueue queue;
  private final List<Worker> workers;
  private final Deliveries inMemory;
  private final List<Informer> informers;

  public Inbox(BackgroundContext context, WorkQueue queue, List<Worker> workers) {
    this.context = context;
    this.queue = queue;
    this.workers = workers;
    this.inMemory = new Deliveries(context, queue, workers);
    this.informers =
        Stream.of(WorkItem.TYPE, WorkItem.WHOLE_REVIEW)
            .map(type -> Informer.start(context.connection(), context.state().all(type), this))
            .toList();
  }

  /** Takes an item that has not been stored, if nothing would be lost with this process. */
  boolean takeUnstored(WorkItem item, long writtenAt) {
    Ref resource = item.confirmation().resource();
    return item.changes().stream()
            .allMatch(
                rule -> workers.stream().anyMatch(it -> it.wouldCatchUp(rule, resource, writtenAt)))
        && item.noticed().isEmpty()
        && inMemory.add(item);
  }

  /** Keeps only the name, since 0.1.0 may have left any number of large ones. */
  @Override
  public void changed(JsonNode secret) {
    open(Ref.of(secret), Duration.ZERO);
  }

  private void open(Ref secret, Duration delay) {
    queue.add(
        "opening " + secret,
        delay,
        () -> {
          if (context.isReady()) {
            read(secret).ifPresent(item -> deliver(secret, item.confirmation()));
          } else {
            open(secret, Duration.ofMillis(200));
          }
        });
  }

  private Optional<WorkItem> read(Ref secret) {
    return context
        .resources()
        .find(secret)
        .map(stored -> WorkItem.read(StateStore.content(stored), context.catalog()));
  }

  private void deliver(Ref secret, Confirmation confirmation) {
    WorkItem nothing = new WorkItem(Trees.object(), confirmation, List.of(), List.of(), List.of());
    Consumer<JsonNode> work = Delivery.workOf(() -> read(secret).orElse(nothing), workers);
    new Delivery(context, queue, confirmation, work, () -> remove(secret)).start();
  }

  /** At once, since a leader that stops in between makes the next one repeat the work. */
  private void remove(Ref secret) {
    try {
      context.resources().delete(secret);
    } catch (ApiException e) {
      queue.add("deleting " + secret, () -> context.resources().delete(secret));
    }
  }

  @Override
  public void close() {
    informers.forEach(Informer::close);
  }
}
