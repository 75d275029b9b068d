package dev.pratique.internal.extension.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import java.util.Optional;

/** A resource that a rule of either dialect wants to exist. */
public record GeneratedResource(
    Rule rule,
    JsonNode desired,
    Optional<JsonNode> cloneSource,
    boolean synchronize,
    boolean outlivesPolicy)
    implements ResourceChange {
  @Override
  public Optional<JsonNode> original() {
    return Optional.empty();
  }

  @Override
  public String subresource() {
    return "";
  }
}
