package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The leader's end of the {@link Outbox}. It waits until a request shows in the stored resource,
 * hands it on, and removes it only when its work is done.
 */
public final class Inbox implements Informer.Listener, AutoCloseable {
  /** The API server gives up on a request after a minute. */
  private static final Duration LONGEST_REQUEST = Duration.ofSeconds(65);

  /** Does the work of admitted requests, on the inbox's queue. */
  public interface Worker {
    /** Returns the work of one request. It is called again, with a newer cause, if it throws. */
    Consumer<Cause> workFor(WorkItem item);
  }

  private final Workplace place;
  private final WorkQueue queue;
  private final List<Worker> workers;
  private final Informer informer;

  public Inbox(Workplace place, WorkQueue queue, List<Worker> workers) {
    this.place = place;
    this.queue = queue;
    this.workers = workers;
    this.informer = Informer.start(place.connection(), place.state().all(WorkItem.TYPE), this);
  }

  @Override
  public void changed(JsonNode secret) {
    queue.add(Ref.of(secret), new Delivery(secret));
  }

  private final class Delivery implements WorkQueue.Task {
    // Stays packed while it waits.
    private final JsonNode secret;
    private @Nullable List<Consumer<Cause>> work;

    Delivery(JsonNode secret) {
      this.secret = secret;
    }

    @Override
    public void run() {
      if (!place.isReady()) {
        queue.add(Ref.of(secret), Duration.ofMillis(200), this);
        return;
      }
      WorkItem item = Trees.convert(StateStore.content(secret), WorkItem.class);
      Admitted request = new Admitted(item.review());
      JsonNode stored =
          request
              .target(place.connection().catalog())
              .flatMap(place.resources()::find)
              .orElse(MissingNode.getInstance());
      Duration age = Duration.between(Instant.ofEpochMilli(item.admittedAtMillis()), Instant.now());
      if (work == null && request.tookEffect(stored)) {
        work = new ArrayList<>(workers.stream().map(worker -> worker.workFor(item)).toList());
      }
      if (work != null) {
        if (!request.writesResource()) {
          finish(work, new Cause(request.object(), item.review()));
        } else if (request.isSameResource(stored)) {
          finish(work, new Cause(stored, item.review()));
        }
      } else if (age.compareTo(LONGEST_REQUEST) < 0) {
        queue.add(Ref.of(secret), age.abs().dividedBy(2).plusMillis(20), this);
        return;
      }
      place.resources().delete(Ref.of(secret));
    }

    private void finish(List<Consumer<Cause>> parts, Cause cause) {
      Attempts.eachAndKeepFailed(parts, part -> part.accept(cause));
    }

    @Override
    public void abandon() {
      queue.add("dropping " + Ref.of(secret), () -> place.resources().delete(Ref.of(secret)));
    }
  }

  @Override
  public void close() {
    informer.close();
  }
}
