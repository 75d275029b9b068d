package dev.pratique.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.Incubating;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the HTTP calls that policies ask for, to the Kubernetes API or to other services. */
@FunctionalInterface
public interface CallHandler {
  /** Returns the JSON body of a successful reply; absent for HTTP 404. */
  Lookup<JsonNode> call(Call call, Deadline deadline);

  /**
   * Returns the reply of a service whatever its status, which CEL's {@code http} functions show to
   * the policy; a failure if there was no reply. By default, what {@link #call} finds has the
   * status 200, and what it reports as absent has 404.
   */
  @Incubating
  default Lookup<Reply> exchange(Call call, Deadline deadline) {
    Lookup<JsonNode> answer = call(call, deadline);
    return answer.isAbsent()
        ? Lookup.found(Reply.of(404, null))
        : answer.map(body -> Reply.of(200, body));
  }

  /** The status and body of an HTTP reply. Immutable. */
  @Incubating
  final class Reply {
    private final int status;
    private final @Nullable JsonNode body;

    private Reply(int status, @Nullable JsonNode body) {
      this.status = status;
      this.body = body;
    }

    /** Returns a reply, whose body is null if it is not JSON. */
    public static Reply of(int status, @Nullable JsonNode body) {
      return new Reply(status, body);
    }

    /** Returns the HTTP status code. */
    public int status() {
      return status;
    }

    /** Returns the body, if it is JSON. */
    public Optional<JsonNode> body() {
      return Optional.ofNullable(body);
    }
  }

  /**
   * Returns whether a POST only asks a question, and so may be sent during a dry run or a scan. No
   * POST to a service is sent then unless this says so.
   */
  default boolean onlyReads(Call call) {
    return false;
  }

  /** An HTTP call. The engine implements this, and may add methods. Immutable. */
  interface Call {
    /** Returns {@code GET} or {@code POST}. */
    String method();

    /**
     * Returns the path and query of a call to the Kubernetes API, or the whole URL of a service,
     * escaped.
     */
    String url();

    /** Returns the headers that the policy sets. */
    Map<String, String> headers();

    /** Returns the JSON body of a POST. */
    Optional<JsonNode> body();

    /** Returns the PEM certificates that the policy trusts for this service. */
    Optional<String> caBundle();
  }
}
