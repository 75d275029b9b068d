package dev.pratique.kubernetes.internal.background.handover;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.MemoryShare;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Requests that wait in this replica's memory, up to a share of the heap. Thread-safe. */
public final class Deliveries {
  private static final int BYTES_PER_DELIVERY = 2048;

  private final BackgroundContext context;
  private final WorkQueue queue;
  private final List<Worker> workers;
  private final MemoryShare memory = MemoryShare.oneIn(16);

  public Deliveries(BackgroundContext context, WorkQueue queue, List<Worker> workers) {
    this.context = context;
    this.queue = queue;
    this.workers = workers;
  }

  /** Has the workers do an item, and returns whether there was room for it. */
  public boolean add(WorkItem item) {
    byte[] packed = Trees.bytes(Trees.of(item));
    Supplier<WorkItem> unpacked = () -> Trees.convert(Trees.parse(packed), WorkItem.class);
    return add(item.confirmation(), packed.length, Delivery.workOf(unpacked, workers));
  }

  /**
   * Does work once a request shows in the stored resource, and returns whether there was room.
   *
   * @param bytes what the work holds on to
   */
  public boolean add(Confirmation confirmation, long bytes, Consumer<JsonNode> work) {
    long size = bytes + BYTES_PER_DELIVERY;
    if (!memory.reserve(size)) {
      return false;
    }
    new Delivery(context, queue, confirmation, work, () -> memory.release(size)).start();
    return true;
  }

  /** Waits for what is under way. That of a request which was denied elsewhere never ends early. */
  public void awaitDone(Deadline deadline) {
    memory.awaitEmpty(deadline);
  }
}
