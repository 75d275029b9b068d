package dev.pratique.kubernetes.internal.webhook;

import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import dev.pratique.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets requests in while there is room for them: for so many at once, and for the memory that they
 * take once parsed. A request takes its place only when its body has arrived, so a slow sender
 * keeps nobody out. Thread-safe.
 */
public final class Intake {
  /** The API server writes the {@code uid} first, so this much is enough to refuse a request. */
  private static final int HEAD = 2048;

  /** Most requests are smaller than this, and larger ones cannot crowd them out. */
  private static final int CHUNK = 64 << 10;

  private static final int SMALL_KIB = 512;
  private static final int BYTES_PER_VALUE = 90;
  private static final int WORST_HEAP_PER_BYTE = 32;

  private final int largestBody;
  private final Semaphore requests;
  private final Semaphore arrivingChunks;
  private final Semaphore smallKib;
  private final Semaphore largeKib;
  private final int mostKib;
  private final int plentyKib;

  /** Takes the bytes of heap that the requests under way may use together. */
  public Intake(int concurrency, int largestBody, long heap) {
    int kib = (int) Math.min(Integer.MAX_VALUE, heap >> 10);
    this.largestBody = largestBody;
    this.requests = new Semaphore(concurrency);
    this.arrivingChunks =
        new Semaphore(
            (int) Math.min(Integer.MAX_VALUE, Math.max(largestBody, heap / 8) / CHUNK + 1));
    this.mostKib = kib - kib / 8;
    this.smallKib = new Semaphore(Math.max(SMALL_KIB, kib / 8));
    this.plentyKib = smallKib.availablePermits() / 8 * 7;
    this.largeKib = new Semaphore(mostKib);
  }

  /** Reads a body, or its start if it has to be refused. Close the result to free its room. */
  public Body read(InputStream in, Deadline deadline) throws IOException {
    Body body = new Body();
    try {
      body.read(in);
      if (body.refusal == null) {
        body.admit(deadline);
      }
      return body;
    } catch (IOException | RuntimeException e) {
      body.close();
      throw e;
    }
  }

  /** Finds room for a body that has been read. Close the result to free it. */
  public Body take(byte[] bytes, Deadline deadline) {
    Body body = new Body();
    body.bytes = bytes;
    body.admit(deadline);
    return body;
  }

  /** Counting costs a third of a parse, so while room is plentiful a small body takes the most. */
  private long kibNeeded(byte[] json) {
    long most = (((long) json.length * WORST_HEAP_PER_BYTE) >> 10) + 1;
    return most <= SMALL_KIB && smallKib.availablePermits() - most >= plentyKib
        ? most
        : (heapNeeded(json) >> 10) + 1;
  }

  /** Returns about how much heap a JSON text takes with its tree: 30 times its size at worst. */
  static long heapNeeded(byte[] json) {
    long values = 0;
    boolean inText = false;
    for (int i = 0; i < json.length; i++) {
      byte next = json[i];
      if (next == '"') {
        inText = !inText;
      } else if (next == '\\') {
        i++;
      } else if (!inText
          && (next == ',' || next == ':' || ((next == '[' || next == '{') && !isEmpty(json, i)))) {
        values++;
      }
    }
    return 4L * json.length + BYTES_PER_VALUE * values;
  }

  private static boolean isEmpty(byte[] json, int start) {
    return start + 1 < json.length && (json[start + 1] == ']' || json[start + 1] == '}');
  }

  /** A request body that holds its room until it is closed. */
  public final class Body implements AutoCloseable {
    private final List<Runnable> releases = new ArrayList<>();
    private byte[] bytes = new byte[0];
    private @Nullable String refusal;

    private boolean hold(Semaphore room, int amount, Duration patience) {
      try {
        if (room.tryAcquire(amount, patience.toNanos(), TimeUnit.NANOSECONDS)) {
          return releases.add(() -> room.release(amount));
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      return false;
    }

    private void read(InputStream in) throws IOException {
      List<byte[]> chunks = new ArrayList<>(List.of(in.readNBytes(CHUNK)));
      bytes = chunks.get(0);
      long size = bytes.length;
      while (chunks.get(chunks.size() - 1).length == CHUNK && refusal == null) {
        if (size > largestBody) {
          refuse(tooLarge());
        } else if (!hold(arrivingChunks, 1, Duration.ZERO)) {
          refuse("too many large requests are arriving");
        } else {
          chunks.add(in.readNBytes(CHUNK));
          size += chunks.get(chunks.size() - 1).length;
        }
      }
      if (refusal != null) {
        chunks.clear();
        // A caller that is still sending when the connection closes sees an error, not the answer.
        ByteStreams.exhaust(ByteStreams.limit(in, Math.max(4L * largestBody, 16 << 20)));
      } else if (chunks.size() > 1) {
        bytes = Bytes.concat(chunks.toArray(byte[][]::new));
      }
    }

    private void admit(Deadline deadline) {
      long kib = kibNeeded(bytes);
      if (bytes.length > largestBody) {
        refuse(tooLarge());
      } else if (kib > Math.max(SMALL_KIB, mostKib)) {
        refuse(
            "the request needs about "
                + (kib >> 10)
                + " MiB of heap, and "
                + (mostKib >> 10)
                + " MiB are there for requests");
      } else if (!hold(requests, 1, Duration.ZERO)) {
        refuse("too many requests are being evaluated");
      } else if (!hold(
          kib <= SMALL_KIB ? smallKib : largeKib, (int) kib, deadline.remaining().dividedBy(2))) {
        refuse("the requests that are being evaluated leave no memory for this one");
      }
    }

    private String tooLarge() {
      return "the request is larger than " + largestBody + " bytes";
    }

    private void refuse(String reason) {
      close();
      bytes = Arrays.copyOf(bytes, Math.min(bytes.length, HEAD));
      refusal = reason;
    }

    /** Returns the whole body, or the start of one that is refused. */
    public byte[] bytes() {
      return bytes;
    }

    public Optional<String> refusal() {
      return Optional.ofNullable(refusal);
    }

    @Override
    public void close() {
      releases.forEach(Runnable::run);
      releases.clear();
    }
  }
}
