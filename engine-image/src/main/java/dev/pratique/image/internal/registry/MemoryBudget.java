package dev.pratique.image.internal.registry;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import dev.pratique.Deadline;
import dev.pratique.image.internal.crypto.ImageException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the bytes from registries that one engine holds at a time. Anybody can name an image with
 * huge attestations, and reading one takes about ten times its size. Thread-safe.
 */
public final class MemoryBudget {
  private static final int HEAP_PER_BYTE = 12;
  private static final int FREE_BYTES = 1 << 20;
  private static final int MAX_BYTES_PER_IMAGE = 256 << 20;

  private final int capacity;
  private final Semaphore available;

  public MemoryBudget(long heapBytes) {
    capacity = (int) Math.min(Integer.MAX_VALUE, heapBytes / HEAP_PER_BYTE);
    available = new Semaphore(capacity);
  }

  public Share share(Deadline deadline) {
    return new Share(deadline);
  }

  /** What the work on one image holds. Ordinary signatures stay below what counts. */
  public final class Share implements AutoCloseable {
    private final Deadline deadline;
    private int held;

    private Share(Deadline deadline) {
      this.deadline = deadline;
    }

    void growTo(long bytes) {
      if (bytes > MAX_BYTES_PER_IMAGE) {
        throw rejected(
            "the image's signatures add up to more than " + MAX_BYTES_PER_IMAGE + " bytes");
      }
      int wanted = (int) bytes - FREE_BYTES;
      if (wanted > capacity) {
        throw rejected(
            "reading "
                + bytes
                + " bytes of signatures needs a heap of "
                + (1 + ((bytes * HEAP_PER_BYTE) >> 20))
                + " MiB");
      }
      try {
        if (wanted > held
            && !available.tryAcquire(
                wanted - held, deadline.remaining().toNanos(), TimeUnit.NANOSECONDS)) {
          throw ImageException.timeout().prefixed("waiting for memory that other images hold: ");
        }
        held = Math.max(held, wanted);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw unanswered("interrupted");
      }
    }

    @Override
    public void close() {
      available.release(held);
      held = 0;
    }
  }
}
