package dev.pratique.image.internal.rule;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.value.json.Json;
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
    JsonNode field = predicate.get(name);
    if (field == null || name.equals("request")) {
      return parent.lookup(name);
    }
    return field.isObject() ? merged(parent.lookup(name), field) : field;
  }

  private static JsonNode merged(@Nullable JsonNode under, JsonNode over) {
    if (under == null || !under.isObject() || !over.isObject()) {
      return over;
    }
    ObjectNode both = Json.shallowCopy(under);
    over.properties()
        .forEach(
            field -> both.set(field.getKey(), merged(under.get(field.getKey()), field.getValue())));
    return both;
  }

  @Override
  protected void addNames(Set<String> names) {
    predicate.fieldNames().forEachRemaining(names::add);
    parent.toJson().fieldNames().forEachRemaining(names::add);
  }
}
