package dev.pratique.cel.internal.library.authz;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.function.EvaluationInputs;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.internal.value.budget.Budget;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The two modes in which a ValidatingPolicy decides on an HTTP request. */
public enum AuthorizationMode {
  ENVOY(MessageTypes.ENVOY_REQUEST, MessageTypes.ENVOY_RESPONSE),
  HTTP(MessageTypes.HTTP_REQUEST, MessageTypes.HTTP_RESPONSE);

  private static final int FORBIDDEN = 403;

  private final String request;
  private final String response;

  AuthorizationMode(String request, String response) {
    this.request = request;
    this.response = response;
  }

  /**
   * Adds this mode's functions and {@code object}. Keep the result for the engine's life.
   *
   * @param object returns what {@link #readRequest} gave for this evaluation
   */
  public CelEnvironment environment(
      CelEnvironment base, Function<EvaluationInputs, Object> object) {
    return McpFunctions.addConstants(base)
        .withLibrary(new AuthorizationLibrary(this))
        .withInput("object", MessageTypes.object(request), object);
  }

  /** Returns the type of a response, as in a signature. */
  public String responseType() {
    return MessageTypes.object(response);
  }

  /**
   * Returns the value of {@code object}.
   *
   * @throws CelException if the check request has an unknown field or a value of the wrong type
   */
  public Object readRequest(JsonNode checkRequest, Budget budget) {
    return new MessageReader(false, budget).read(request, checkRequest, "object");
  }

  /**
   * Reads the result of a validation; null if it made no decision. Only a response that allows the
   * request and nowhere denies it counts as allowing.
   *
   * @throws CelException if the result is no response
   */
  public @Nullable CheckResponse readResponse(Object result, Budget budget) {
    if (result.equals(Values.NULL)) {
      return null;
    }
    JsonNode json = MessageWriter.write(response, result, budget);
    boolean allowed =
        this == ENVOY
            ? json.at("/status/code").asLong() == 0 && !json.has("deniedResponse")
            : json.has("ok") && !json.has("denied");
    if (allowed) {
      return new CheckResponse(true, "request allowed", json);
    }
    String message =
        this == ENVOY
            ? "request denied with status code "
                + json.at("/deniedResponse/status/code").asLong(FORBIDDEN)
            : "request denied, reason: " + json.at("/denied/reason").asText();
    return new CheckResponse(false, message, json);
  }
}
