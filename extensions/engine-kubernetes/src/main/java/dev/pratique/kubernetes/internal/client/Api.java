package dev.pratique.kubernetes.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Deadline;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * JSON requests to the API server, each within a deadline. The client signs them in, and repeats
 * those that meet a 429, a 5xx or a broken connection. Thread-safe.
 */
public final class Api {
  static final String JSON = "application/json";

  /**
   * One careless {@code apiCall} that lists a large cluster must not use up the heap. A single
   * resource always fits: etcd stores 1.5 MiB, and JSON may spend six bytes on each.
   */
  private static final long LARGEST_REPLY =
      Math.max(10 << 20, Math.min(Runtime.getRuntime().maxMemory() / 16, 1 << 28));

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

  /** Reads one page of a list, and gives up on it past a size. */
  Reply page(String path, long largest, Deadline deadline) {
    return exchange(request(path, JSON), Math.min(largest, largestReply), deadline);
  }

  /**
   * Reads the events of a watch until the server ends it. The next bytes are asked for only once
   * the last have been dealt with.
   */
  void watch(String path, Deadline end, Runnable opened, Consumer<JsonNode> events) {
    try (ReplyStream reply = ReplyStream.open(http, request(path, JSON), end)) {
      if (reply.code() != 200) {
        throw refusal(reply.request(), reply.code(), reply.rest(largestReply));
      }
      opened.run();
      for (byte[] line = reply.line(largestReply); line != null; line = reply.line(largestReply)) {
        events.accept(new Reply(reply.request(), 200, null, line).json());
      }
    }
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
  Reply exchange(HttpRequest.Builder request, Deadline deadline) {
    return exchange(request, largestReply, deadline);
  }

  private Reply exchange(HttpRequest.Builder request, long largest, Deadline deadline) {
    try (ReplyStream reply = ReplyStream.open(http, request, deadline)) {
      byte[] body = reply.rest(largest);
      if (reply.code() / 100 != 2 && reply.code() != 304) {
        throw refusal(reply.request(), reply.code(), body);
      }
      return new Reply(reply.request(), reply.code(), reply.header("ETag"), body);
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

    /** Visits the items of a list, and returns its {@code metadata}. */
    JsonNode forEachItem(Consumer<ObjectNode> each) {
      try {
        return TreeReader.readList(body, each);
      } catch (IOException e) {
        throw new ApiException(
            request + ": the reply is " + (body.length == 0 ? "empty" : "not JSON"), e);
      }
    }
  }
}
