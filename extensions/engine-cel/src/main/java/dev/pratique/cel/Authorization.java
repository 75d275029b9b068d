package dev.pratique.cel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.Decision;
import dev.pratique.Incubating;
import dev.pratique.RuleResult;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The answer of a {@link RequestAuthorizer}. Immutable. */
@Incubating
public final class Authorization {
  private static final int OK = 200;
  private static final int FORBIDDEN = 403;

  private final boolean allowed;
  private final @Nullable RuleResult deciding;
  private final Decision decision;

  Authorization(boolean allowed, @Nullable RuleResult deciding, Decision decision) {
    this.allowed = allowed;
    this.deciding = deciding;
    this.decision = decision;
  }

  /** Returns whether the request may go on. */
  public boolean allowed() {
    return allowed;
  }

  /**
   * Returns 200 if the request is allowed, else the status that an Envoy policy chose, else 403.
   */
  public int statusCode() {
    return allowed ? OK : at("/deniedResponse/status/code").asInt(FORBIDDEN);
  }

  /**
   * Returns what the policy wants the caller to be told of a denial: the reason of an HTTP policy,
   * or the body of an Envoy policy. It is empty otherwise, and never holds an error's text.
   */
  public String reason() {
    return at("/denied/reason").asText(at("/deniedResponse/body").asText());
  }

  /**
   * Returns the response of the policy that decided. For Envoy it is a {@code CheckResponse} in
   * protobuf's JSON form, with the headers to change. There is none after an error, or if no policy
   * answered.
   */
  public Optional<JsonNode> response() {
    return decidedBy().flatMap(RuleResult::response);
  }

  /** Returns the result that decided, which may be an error; none if no policy answered. */
  public Optional<RuleResult> decidedBy() {
    return Optional.ofNullable(deciding);
  }

  /** Returns the results of all policies, and the explanation if one was asked for. */
  public Decision decision() {
    return decision;
  }

  private JsonNode at(String pointer) {
    return response().orElse(MissingNode.getInstance()).at(pointer);
  }

  @Override
  public String toString() {
    return (allowed ? "allowed: " : "denied: ")
        + (deciding == null ? "no policy answered" : deciding);
  }
}
