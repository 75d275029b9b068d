package dev.pratique.cel.internal.library.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.spi.CallHandler;
import java.util.Map;
import java.util.Optional;

/** A call that an expression makes. */
record HttpCall(
    String method,
    String url,
    Map<String, String> headers,
    Optional<JsonNode> body,
    Optional<String> caBundle)
    implements CallHandler.Call {

  /** Leaves out the headers, which tend to hold credentials. */
  @Override
  public String toString() {
    return method + " " + url;
  }
}
