package dev.pratique.internal.extension.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import java.util.Optional;

/** A stored resource as a rule of either dialect wants it. */
public record MutatedTarget(Rule rule, Target target, JsonNode desired) implements ResourceChange {
  @Override
  public Optional<JsonNode> original() {
    return Optional.of(target.object());
  }

  @Override
  public String subresource() {
    return target.subresource();
  }

  @Override
  public Optional<JsonNode> parent() {
    return target.subresource().isEmpty() ? Optional.empty() : Optional.of(target.stored());
  }

  @Override
  public Optional<JsonNode> cloneSource() {
    return Optional.empty();
  }

  @Override
  public boolean synchronize() {
    return false;
  }

  @Override
  public boolean outlivesPolicy() {
    return true;
  }
}
