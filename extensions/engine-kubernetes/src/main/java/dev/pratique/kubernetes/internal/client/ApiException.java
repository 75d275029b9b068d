package dev.pratique.kubernetes.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The API server refused a request, or gave no answer. */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int code;
  private final transient JsonNode status;

  ApiException(int code, String message, JsonNode status) {
    super(message);
    this.code = code;
    this.status = status;
  }

  public ApiException(String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = 0;
    this.status = MissingNode.getInstance();
  }

  /** Returns the HTTP status; 0 if there was no answer. */
  public int code() {
    return code;
  }

  public boolean isNotFound() {
    return code == 404;
  }

  /** Returns whether the client lacks the right, or is not signed in. */
  public boolean isForbidden() {
    return code == 401 || code == 403;
  }

  /** Returns whether it is the kind that the server does not have, as opposed to one resource. */
  public boolean isKindUnserved() {
    return isNotFound() && status.path("details").path("name").asText("").isEmpty();
  }

  public boolean isConflict() {
    return code == 409;
  }

  public boolean isInvalid() {
    return code == 422;
  }

  public boolean isNamespaceTerminating() {
    return status.path("details").findValuesAsText("reason").contains("NamespaceTerminating");
  }

  /** Returns the same refusal without the server's words, which may quote a Secret. */
  public ApiException withoutText() {
    if (code == 0) {
      return this;
    }
    String reason =
        CharMatcher.inRange('A', 'z').matchesAllOf(status.path("reason").asText())
            ? status.path("reason").asText()
            : "";
    return new ApiException(
        code,
        ("the API server answered " + code + " " + reason).strip()
            + "; its message is withheld, since it may quote a Secret",
        status);
  }

  boolean isReplyTooLarge() {
    return Throwables.getCausalChain(this).stream().anyMatch(ReplyTooLarge.class::isInstance);
  }

  /** Returns the token with which a list whose snapshot has expired can go on; empty if none. */
  String continueToken() {
    return code == 410 ? Trees.metadata(status, "continue") : "";
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** The cause, when a reply was given up for its size. */
  static final class ReplyTooLarge extends IOException {
    private static final long serialVersionUID = 1L;

    ReplyTooLarge(long limit) {
      super("the reply is larger than " + limit + " bytes");
    }
  }
}
