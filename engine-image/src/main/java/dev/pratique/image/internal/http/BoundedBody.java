package dev.pratique.image.internal.http;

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

/** Collects a response body, and hangs up once it passes a limit. */
final class BoundedBody implements HttpResponse.BodySubscriber<byte[]> {
  private static final int MAX_ERROR_BYTES = 16 << 10;

  private final CompletableFuture<byte[]> result = new CompletableFuture<>();
  private final ByteArrayOutputStream received = new ByteArrayOutputStream();
  private final boolean isContent;
  private final int limit;
  private final long announced;
  private Flow.@Nullable Subscription subscription;

  /** The content is larger than the caller can use. */
  static final class TooLargeException extends IOException {
    private static final long serialVersionUID = 1;

    TooLargeException(int limit) {
      super("the reply is larger than " + limit + " bytes");
    }
  }

  /** Content that is too long is refused; the text of an error is only cut short. */
  BoundedBody(HttpResponse.ResponseInfo response, int maxBytes) {
    isContent = response.statusCode() == 200;
    limit = isContent ? maxBytes : MAX_ERROR_BYTES;
    announced = response.headers().firstValueAsLong("Content-Length").orElse(0);
  }

  @Override
  public void onSubscribe(Flow.Subscription started) {
    subscription = started;
    if (isContent && announced > limit) {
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
    if (isContent) {
      onError(new TooLargeException(limit));
    } else {
      onComplete();
    }
    requireNonNull(subscription).cancel();
  }
}
