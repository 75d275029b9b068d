package dev.pratique.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import java.util.Map;
import java.util.Optional;

/** Makes the HTTP calls that policies ask for, to the Kubernetes API or to other services. */
@FunctionalInterface
public interface CallHandler {
  /** Returns the JSON body of a successful reply; absent for HTTP 404. */
  Lookup<JsonNode> call(Call call, Deadline deadline);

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
