package dev.pratique.kubernetes.internal.client;

import com.google.common.primitives.Bytes;
import dev.pratique.Deadline;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A reply whose body is read on the calling thread as it arrives, within a deadline. Failures are
 * {@link ApiException}s.
 */
final class ReplyStream implements AutoCloseable {
  private static final byte[] END = new byte[0];

  private final String request;
  private final Deadline deadline;
  private final BlockingQueue<byte[]> arrived = new LinkedBlockingQueue<>();
  private final HttpResponse<AsyncBody> response;
  private byte[] chunk = new byte[0];
  private int position;
  private boolean ended;

  private ReplyStream(HttpClient http, HttpRequest request, Deadline deadline) {
    this.request = request.method() + " " + request.uri().getPath();
    this.deadline = deadline;
    BlockingQueue<byte[]> queue = arrived;
    CompletableFuture<HttpResponse<AsyncBody>> head =
        http.consumeBytes(request, (buffers, body) -> queue.add(joined(buffers)));
    try {
      this.response = await(this.request, deadline, head);
    } catch (ApiException e) {
      head.cancel(true);
      throw e;
    }
    var unused = response.body().done().whenComplete((done, problem) -> queue.add(END));
  }

  static ReplyStream open(HttpClient http, HttpRequest.Builder request, Deadline deadline) {
    long millis = Math.max(1, deadline.remaining().toMillis());
    return new ReplyStream(http, request.timeout(millis, TimeUnit.MILLISECONDS).build(), deadline);
  }

  private static byte[] joined(List<ByteBuffer> buffers) {
    ByteBuffer all = ByteBuffer.allocate(buffers.stream().mapToInt(ByteBuffer::remaining).sum());
    buffers.forEach(all::put);
    return all.array();
  }

  /** Returns the method and path, for messages. */
  String request() {
    return request;
  }

  int code() {
    return response.code();
  }

  @Nullable String header(String name) {
    return response.header(name);
  }

  /** Returns all that has not been read yet. */
  byte[] rest(long largest) {
    return read(largest, false);
  }

  /** Returns the next line; null at the end of the body. */
  byte @Nullable [] line(long largest) {
    byte[] line = read(largest, true);
    return line.length == 0 ? null : line;
  }

  private byte[] read(long largest, boolean oneLine) {
    List<byte[]> parts = new ArrayList<>();
    long size = 0;
    boolean complete = false;
    while (!complete && (position < chunk.length || advance())) {
      int end = oneLine ? position : chunk.length;
      while (!complete && end < chunk.length) {
        complete = chunk[end++] == '\n';
      }
      size += end - position;
      if (size > largest) {
        ApiException.ReplyTooLarge cause = new ApiException.ReplyTooLarge(largest);
        throw new ApiException(request + " failed: " + cause.getMessage(), cause);
      }
      parts.add(end - position == chunk.length ? chunk : Arrays.copyOfRange(chunk, position, end));
      position = end;
    }
    return Bytes.concat(parts.toArray(byte[][]::new));
  }

  /** Waits for the next chunk, and returns whether there is one. */
  private boolean advance() {
    if (ended) {
      return false;
    }
    if (arrived.isEmpty()) {
      response.body().consume();
    }
    byte[] next;
    try {
      next = arrived.poll(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ApiException(request + " was interrupted", e);
    }
    if (next == null) {
      throw new ApiException(request + " was not answered in time", null);
    }
    ended = next == END;
    if (ended) {
      // Throws if the body was cut off.
      await(request, deadline, response.body().done());
    }
    chunk = next;
    position = 0;
    return !ended;
  }

  private static <T extends @Nullable Object> T await(
      String request, Deadline deadline, Future<T> future) {
    try {
      return future.get(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw new ApiException(request + " failed: " + e.getCause(), e.getCause());
    } catch (TimeoutException e) {
      throw new ApiException(request + " was not answered in time", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ApiException(request + " was interrupted", e);
    }
  }

  @Override
  public void close() {
    if (!ended) {
      response.body().cancel();
    }
  }
}
