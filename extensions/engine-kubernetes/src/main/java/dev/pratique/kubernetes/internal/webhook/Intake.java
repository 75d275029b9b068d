package dev.pratique.kubernetes.internal.webhook;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Reads request bodies while there is room: for so many at once, and so many bytes. */
public final class Intake {
  /** The API server writes the {@code uid} first, so this much is enough to refuse a request. */
  private static final int HEAD = 2048;

  /** Most requests are smaller than this, and larger ones cannot crowd them out. */
  private static final int CHUNK = 64 << 10;

  private final int largestBody;
  private final Semaphore requests;
  private final Semaphore chunks;

  public Intake(int concurrency, int largestBody) {
    // A parsed body takes several times its size.
    long bytes = Math.max(largestBody, Runtime.getRuntime().maxMemory() / 16);
    this.largestBody = largestBody;
    this.requests = new Semaphore(concurrency);
    this.chunks = new Semaphore((int) Math.min(Integer.MAX_VALUE, bytes / CHUNK + 1));
  }

  /** Reads a body, or its start if it has to be refused. Close the result to free its room. */
  public Body read(InputStream in) throws IOException {
    Body body = new Body();
    try {
      body.read(in);
      return body;
    } catch (IOException | RuntimeException e) {
      body.close();
      throw e;
    }
  }

  /** A request body that holds its room until it is closed. */
  public final class Body implements AutoCloseable {
    private byte[] bytes = new byte[0];
    private @Nullable String refusal;
    private int heldRequests;
    private int heldChunks;

    private void read(InputStream in) throws IOException {
      if (!requests.tryAcquire()) {
        refuse(in.readNBytes(HEAD), in, "too many requests are being evaluated");
        return;
      }
      heldRequests = 1;
      byte[] first = in.readNBytes(CHUNK);
      if (first.length < CHUNK && first.length <= largestBody) {
        bytes = first;
        return;
      }
      ByteArrayOutputStream all = new ByteArrayOutputStream(2 * CHUNK);
      all.writeBytes(first);
      for (int last = first.length; last == CHUNK && all.size() <= largestBody; ) {
        if (!chunks.tryAcquire()) {
          refuse(first, in, "too many large requests are being evaluated");
          return;
        }
        heldChunks++;
        byte[] next = in.readNBytes(CHUNK);
        all.writeBytes(next);
        last = next.length;
      }
      if (all.size() > largestBody) {
        refuse(first, in, "the request is larger than " + largestBody + " bytes");
      } else {
        bytes = all.toByteArray();
      }
    }

    // A caller that is still sending when the connection closes sees an error, not the answer.
    private void refuse(byte[] start, InputStream rest, String reason) throws IOException {
      close();
      bytes = Arrays.copyOf(start, Math.min(start.length, HEAD));
      refusal = reason;
      byte[] discarded = new byte[8192];
      long left = Math.max(4L * largestBody, 16 << 20);
      for (int read = 0; read >= 0 && left > 0; read = rest.read(discarded)) {
        left -= read;
      }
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
      requests.release(heldRequests);
      chunks.release(heldChunks);
      heldRequests = 0;
      heldChunks = 0;
    }
  }
}
