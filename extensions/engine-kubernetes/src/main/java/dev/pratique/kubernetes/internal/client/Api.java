package dev.pratique.kubernetes.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.Deadline;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * JSON requests to the API server, each within a deadline. The client signs them in, and repeats
 * those that meet a 429, a 5xx or a broken connection. Thread-safe.
 */
public final class Api {
  static final String JSON = "application/json";

  /** One careless {@code apiCall} that lists a large cluster must not use up the heap. */
  private static final long LARGEST_REPLY =
      Math.min(Runtime.getRuntime().maxMemory() / 16, 1 << 28);

  private final HttpClient http;
  private final String server;
  private final long largestReply;

  public Api(KubernetesClient client) {
    this(client, LARGEST_REPLY);
  }

  Api(KubernetesClient client, long largestReply) {
    this.largestReply = largestReply;
    String url = client.getMasterUrl().toString();
    this.http = client.getHttpClient();
    this.server = url.endsWith("/") ? url.substring(0, url.length() - 1) : url;
  }

  /** Returns the deadline of a request that no caller is waiting for. */
  public static Deadline patiently() {
    return Deadline.after(Duration.ofSeconds(45));
  }

  public JsonNode get(String path, Deadline deadline) {
    return exchange(request(path, JSON), deadline).json();
  }

  public JsonNode send(String method, String path, JsonNode body, Deadline deadline) {
    return send(method, path, JSON, body, deadline);
  }

  JsonNode send(String method, String path, String type, JsonNode body, Deadline deadline) {
    return exchange(request(path, JSON).method(method, type, body.toString()), deadline).json();
  }

  /** Sends a request whose reply says nothing but that it succeeded, and may be empty. */
  void delete(String path, JsonNode options, Deadline deadline) {
    exchange(request(path, JSON).method("DELETE", JSON, options.toString()), deadline);
  }

  HttpRequest.Builder request(String path, String accept) {
    if (!path.startsWith("/")) {
      throw new IllegalArgumentException("an API path has to start with a slash: " + path);
    }
    return http.newHttpRequestBuilder().uri(server + path).header("Accept", accept);
  }

  /** Returns a successful reply or a 304, and throws {@link ApiException} for anything else. */
  Reply exchange(HttpRequest.Builder builder, Deadline deadline) {
    long millis = Math.max(1, deadline.remaining().toMillis());
    HttpRequest request = builder.timeout(millis, TimeUnit.MILLISECONDS).build();
    String what = request.method() + " " + request.uri().getPath();
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    CompletableFuture<HttpResponse<AsyncBody>> head =
        http.consumeBytes(request, (chunks, body) -> append(chunks, body, received));
    HttpResponse<AsyncBody> response = await(head, deadline, what, () -> head.cancel(true));
    response.body().consume();
    await(response.body().done(), deadline, what, response.body()::cancel);
    if (!response.isSuccessful() && response.code() != 304) {
      throw refusal(what, response.code(), received.toByteArray());
    }
    return new Reply(what, response.code(), response.header("ETag"), received.toByteArray());
  }

  private void append(List<ByteBuffer> chunks, AsyncBody body, ByteArrayOutputStream out)
      throws IOException {
    for (ByteBuffer chunk : chunks) {
      byte[] bytes = new byte[chunk.remaining()];
      chunk.get(bytes);
      out.writeBytes(bytes);
    }
    if (out.size() > largestReply) {
      throw new ApiException.ReplyTooLarge(largestReply);
    }
    body.consume();
  }

  private static <T> T await(Future<T> future, Deadline deadline, String what, Runnable cancel) {
    try {
      return future.get(deadline.remaining().toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw new ApiException(what + " failed: " + e.getCause(), e.getCause());
    } catch (TimeoutException e) {
      cancel.run();
      throw new ApiException(what + " was not answered in time", e);
    } catch (InterruptedException e) {
      cancel.run();
      Thread.currentThread().interrupt();
      throw new ApiException(what + " was interrupted", e);
    }
  }

  private static ApiException refusal(String what, int code, byte[] body) {
    JsonNode status;
    try {
      status = Trees.parse(body);
    } catch (UncheckedIOException notJson) {
      status = MissingNode.getInstance();
    }
    String message = status.path("message").asText("");
    return new ApiException(code, message.isEmpty() ? what + ": HTTP " + code : message, status);
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared, and read once.
  record Reply(String request, int code, @Nullable String etag, byte[] body) {
    /** A proxy's empty or HTML page must not read as a resource, or as a list of none. */
    JsonNode json() {
      try {
        JsonNode json = Trees.parse(body);
        if (json.isMissingNode()) {
          throw new ApiException(request + ": the reply is empty", null);
        }
        return json;
      } catch (UncheckedIOException e) {
        throw new ApiException(request + ": the reply is not JSON", e);
      }
    }
  }
}
