package dev.pratique.kubernetes.internal.background.handover;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.kubernetes.internal.background.Attempts;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.ThrottledWarning;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Waits until a request shows in the stored resource, and then does its work. For one thread. */
final class Delivery implements WorkQueue.Task {
  /** The API server gives up on a request after a minute. */
  private static final Duration LONGEST_REQUEST = Duration.ofSeconds(65);

  private static final ThrottledWarning FORBIDDEN = new ThrottledWarning(Delivery.class);

  private final BackgroundContext context;
  private final WorkQueue queue;
  private final Confirmation confirmation;
  private final Consumer<JsonNode> work;
  private final Runnable finish;
  private boolean confirmed;

  /**
   * Makes a delivery.
   *
   * @param work is given the stored resource, or a missing node; again if it throws
   * @param finish runs at the end, whatever came of it
   */
  Delivery(
      BackgroundContext context,
      WorkQueue queue,
      Confirmation confirmation,
      Consumer<JsonNode> work,
      Runnable finish) {
    this.context = context;
    this.queue = queue;
    this.confirmation = confirmation;
    this.work = work;
    this.finish = finish;
  }

  /** Returns the work of an item, which is unpacked only while it runs. */
  static Consumer<JsonNode> workOf(Supplier<WorkItem> packed, List<Worker> workers) {
    List<Consumer<TriggerRequest>> parts = new ArrayList<>();
    return stored -> {
      WorkItem item = packed.get();
      if (parts.isEmpty()) {
        workers.forEach(worker -> parts.add(worker.workFor(item)));
      }
      item.trigger(stored)
          .ifPresent(trigger -> Attempts.eachAndKeepFailed(parts, part -> part.accept(trigger)));
    };
  }

  void start() {
    queue.add(this, this);
  }

  @Override
  public void run() {
    if (!context.isReady()) {
      queue.add(this, Duration.ofMillis(200), this);
      return;
    }
    JsonNode stored = read();
    confirmed = confirmed || (stored != null && confirmation.isShownBy(stored));
    Duration age = Duration.ofMillis(context.clock().millis() - confirmation.admittedAtMillis());
    if (confirmed && stored != null) {
      work.accept(stored);
    } else if (age.compareTo(LONGEST_REQUEST) < 0) {
      queue.add(this, age.abs().dividedBy(2).plusMillis(20), this);
      return;
    }
    finish.run();
  }

  /** Returns null without the permission, which each write of the kind would run into. */
  private @Nullable JsonNode read() {
    try {
      return context.resources().find(confirmation.resource()).orElse(MissingNode.getInstance());
    } catch (ApiException e) {
      if (!e.isForbidden()) {
        throw e;
      }
      FORBIDDEN.log("cannot do " + this + ": " + e.getMessage());
      return null;
    }
  }

  @Override
  public void abandon() {
    finish.run();
  }

  @Override
  public String toString() {
    return "the work for " + confirmation.resource();
  }
}
