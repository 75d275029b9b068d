package dev.pratique.image.internal.rule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.variable.Scope;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a predicate's fields variables. It cannot replace what the engine says of the request. */
final class PredicateScope extends Scope {
  private final Scope parent;
  private final JsonNode predicate;

  PredicateScope(Scope parent, JsonNode predicate) {
    super(parent.environment(), parent.isDeletion());
    this.parent = parent;
    this.predicate = predicate;
  }

  @Override
  public @Nullable JsonNode lookup(String name) {
    return predicate.has(name) && !name.equals("request")
        ? predicate.get(name)
        : parent.lookup(name);
  }

  @Override
  protected void addNames(Set<String> names) {
    predicate.fieldNames().forEachRemaining(names::add);
    parent.toJson().fieldNames().forEachRemaining(names::add);
  }
}
