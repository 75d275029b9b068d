package dev.pratique.internal.value.http;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Collects the body of a reply, and hangs up as soon as it passes a limit. */
public final class BoundedBody implements HttpResponse.BodySubscriber<byte[]> {
  /** The body is larger than its reader can use. */
  public static final class TooLargeException extends IOException {
    private static final long serialVersionUID = 1;

    private TooLargeException(String message) {
      super(message);
    }
  }

  private final CompletableFuture<byte[]> result = new CompletableFuture<>();
  private final ByteArrayOutputStream received = new ByteArrayOutputStream();
  private final int limit;
  private final long announced;
  private final @Nullable String refusal;
  private Flow.@Nullable Subscription subscription;

  private BoundedBody(int limit, long announced, @Nullable String refusal) {
    this.limit = limit;
    this.announced = announced;
    this.refusal = refusal;
  }

  /** Fails with a {@link TooLargeException} of this message if the body is too long. */
  public static BoundedBody refusing(HttpResponse.ResponseInfo head, int limit, String message) {
    return new BoundedBody(
        limit, head.headers().firstValueAsLong("Content-Length").orElse(0), message);
  }

  /** Gives the start of a body that is too long. */
  public static BoundedBody truncating(int limit) {
    return new BoundedBody(limit, 0, null);
  }

  @Override
  public void onSubscribe(Flow.Subscription started) {
    subscription = started;
    if (announced > limit) {
      stop();
    } else {
      started.request(Long.MAX_VALUE);
    }
  }

  @Override
  public void onNext(List<ByteBuffer> buffers) {
    for (ByteBuffer buffer : buffers) {
      if (result.isDone() || buffer.remaining() > limit - received.size()) {
        stop();
        return;
      }
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(bytes);
      received.writeBytes(bytes);
    }
  }

  @Override
  public void onError(Throwable error) {
    result.completeExceptionally(error);
  }

  @Override
  public void onComplete() {
    result.complete(received.toByteArray());
  }

  @Override
  public CompletionStage<byte[]> getBody() {
    return result;
  }

  private void stop() {
    if (refusal == null) {
      onComplete();
    } else {
      onError(new TooLargeException(refusal));
    }
    requireNonNull(subscription).cancel();
  }
}
