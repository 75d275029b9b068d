package dev.pratique.convert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Incubating;
import dev.pratique.Position;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A rule that was not converted, and stays in a classic policy. Immutable. */
@Incubating
public final class LeftOutRule {
  private final Position position;
  private final String policy;
  private final String rule;
  private final String reason;
  private final String advice;
  private final @Nullable JsonNode resource;

  LeftOutRule(
      Position position,
      String policy,
      String rule,
      String reason,
      String advice,
      @Nullable JsonNode resource) {
    this.position = position;
    this.policy = policy;
    this.rule = rule;
    this.reason = reason;
    this.advice = advice;
    this.resource = resource;
  }

  /** Returns where the cause is written. */
  public Position position() {
    return position;
  }

  /** Returns the name of the classic policy. */
  public String policy() {
    return policy;
  }

  /** Returns the name of the rule; empty for a cleanup policy. */
  public String rule() {
    return rule;
  }

  /** Returns why it was left out. */
  public String reason() {
    return reason;
  }

  /** Returns what to do about it. */
  public String advice() {
    return advice;
  }

  /** Returns the resource that its conversion decided otherwise, if that is the reason. */
  public Optional<JsonNode> resource() {
    return Optional.ofNullable(resource);
  }

  @Override
  public String toString() {
    return position
        + " "
        + policy
        + (rule.isEmpty() ? "" : "/" + rule)
        + " is left out: "
        + reason
        + " (help: "
        + advice
        + ")";
  }
}
