package dev.pratique.controller;

import dev.pratique.Deadline;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.eclipse.jetty.io.Content;
import org.jspecify.annotations.Nullable;

/**
 * Reads request bodies as they arrive, without a thread for each, so that senders who stall or drip
 * hold up nobody. The bodies share a number of bytes. When those run out, the body that has been
 * arriving for longest is given up: the API server sends a whole request at once. Thread-safe.
 */
final class RequestBodies {
  /** The API server writes the {@code uid} first, so this much is enough to refuse a request. */
  private static final int HEAD = 2048;

  /** No call may take longer. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** Takes a body. Its bytes count as held until this returns. */
  interface Receiver {
    /** The body is only the start of what was sent if there is a reason to refuse it. */
    void receive(byte[] body, @Nullable String refusal);
  }

  private final int largestBody;
  private final long mostBytes;
  private final Set<Reading> arriving = new LinkedHashSet<>();
  private long heldBytes;

  RequestBodies(int largestBody, long mostBytes) {
    this.largestBody = largestBody;
    this.mostBytes = Math.max(mostBytes, 2L * largestBody);
  }

  void read(Content.Source source, Receiver receiver, Consumer<Throwable> failed) {
    new Reading(source, receiver, failed).run();
  }

  private final class Reading implements Runnable {
    private final Content.Source source;
    private final Receiver receiver;
    private final Consumer<Throwable> failed;
    private final Deadline deadline = Deadline.after(PATIENCE);
    private byte[] bytes = new byte[0];
    private int size;
    private int held;
    private @Nullable String refusal;

    Reading(Content.Source source, Receiver receiver, Consumer<Throwable> failed) {
      this.source = source;
      this.receiver = receiver;
      this.failed = failed;
    }

    @Override
    public void run() {
      for (Content.Chunk chunk = source.read(); chunk != null; chunk = source.read()) {
        Throwable failure =
            deadline.isExpired()
                ? new TimeoutException("the request did not arrive in time")
                : chunk.getFailure();
        if (failure == null) {
          append(chunk.getByteBuffer());
        }
        boolean last = chunk.isLast();
        chunk.release();
        if (failure != null || last) {
          finish(failure);
          return;
        }
      }
      source.demand(this);
    }

    private void append(ByteBuffer buffer) {
      synchronized (RequestBodies.this) {
        // What is refused is still read: a caller that cannot finish sending never sees the answer.
        int wanted =
            refusal == null ? buffer.remaining() : Math.min(buffer.remaining(), HEAD - size);
        if (size + wanted > bytes.length) {
          bytes = Arrays.copyOf(bytes, Math.max(size + wanted, Math.min(2 * size, largestBody)));
        }
        buffer.get(bytes, size, wanted);
        size += wanted;
        if (refusal == null) {
          arriving.add(this);
          hold(bytes.length);
          if (size > largestBody) {
            giveUp("the request is larger than " + largestBody + " bytes");
          }
          while (heldBytes > mostBytes && !arriving.isEmpty()) {
            arriving.iterator().next().giveUp("too many large requests are arriving");
          }
        }
      }
    }

    private void hold(int amount) {
      heldBytes += amount - held;
      held = amount;
    }

    private void giveUp(String reason) {
      refusal = reason;
      size = Math.min(size, HEAD);
      bytes = Arrays.copyOf(bytes, size);
      hold(0);
      arriving.remove(this);
    }

    private void finish(@Nullable Throwable failure) {
      synchronized (RequestBodies.this) {
        arriving.remove(this);
      }
      try {
        if (failure == null) {
          bytes = size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
          receiver.receive(bytes, refusal);
        } else {
          failed.accept(failure);
        }
      } catch (RuntimeException e) {
        failed.accept(e);
      } finally {
        synchronized (RequestBodies.this) {
          hold(0);
        }
      }
    }
  }
}
