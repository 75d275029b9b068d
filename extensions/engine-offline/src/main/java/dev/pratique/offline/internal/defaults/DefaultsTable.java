package dev.pratique.offline.internal.defaults;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifests;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.internal.value.quantity.Quantity;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * The constant defaults of Kubernetes' own kinds, from {@code defaults.yaml}. The entries of a map
 * there are applied in order:
 *
 * <ul>
 *   <li>{@code name: value} sets a field that has no value. If the value is a map, the field is
 *       created and that map is applied to it.
 *   <li>{@code in name: map} applies the map to the field, or to each of its elements, if it is
 *       there.
 *   <li>{@code when name=A|B: map} applies the map to the same object if the field has one of these
 *       values; with none listed, if the field has no value.
 *   <li>{@code omit: [names]} removes those of these fields that are false, zero or empty. Go
 *       cannot tell them from absent ones, so a policy never sees {@code hostPID: false}.
 *   <li>{@code canonical: [names]} rewrites these quantities, or maps of them, so that {@code 0.5}
 *       becomes {@code 500m}.
 * </ul>
 */
final class DefaultsTable {
  private static final String CONDITION = "when ";
  private static final String WITHIN = "in ";
  private static final JsonNode KINDS = load();

  private DefaultsTable() {}

  private static JsonNode load() {
    try (InputStream in =
        requireNonNull(DefaultsTable.class.getResourceAsStream("defaults.yaml"))) {
      return Manifests.stream("defaults.yaml", in).read().get(0).tree().path("kinds");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void applyTo(ObjectNode resource, String apiVersion, String kind) {
    String group = KindCatalog.groupOf(apiVersion);
    apply(KINDS.path("any"), resource);
    apply(KINDS.path(group.isEmpty() ? kind : group + "/" + kind), resource);
    apply(KINDS.path(apiVersion + "/" + kind), resource);
  }

  /** Go cannot tell an empty text or list from one that was left out. */
  static boolean isUnset(JsonNode value) {
    return Json.isAbsent(value)
        || (value.isArray() && value.isEmpty())
        || (value.isTextual() && value.textValue().isEmpty());
  }

  private static void apply(JsonNode defaults, JsonNode target) {
    if (target.isArray()) {
      target.forEach(element -> apply(defaults, element));
    } else if (target instanceof ObjectNode object) {
      defaults.properties().forEach(entry -> apply(entry.getKey(), entry.getValue(), object));
    }
  }

  private static void apply(String key, JsonNode value, ObjectNode target) {
    if (key.startsWith(CONDITION)) {
      if (holds(key.substring(CONDITION.length()), target)) {
        apply(value, target);
      }
    } else if (key.startsWith(WITHIN)) {
      apply(value, target.path(key.substring(WITHIN.length())));
    } else if (key.equals("omit")) {
      Json.texts(value).stream().filter(name -> isZero(target.path(name))).forEach(target::remove);
    } else if (key.equals("canonical")) {
      Json.texts(value).forEach(name -> makeCanonical(target, name));
    } else if (value.isObject()) {
      apply(value, Json.isAbsent(target.get(key)) ? target.putObject(key) : target.get(key));
    } else if (isUnset(target.path(key))) {
      target.set(key, value.deepCopy());
    }
  }

  private static boolean isZero(JsonNode value) {
    return value.isContainerNode()
        ? value.isEmpty()
        : value.isTextual() ? value.textValue().isEmpty() : !value.asBoolean();
  }

  private static void makeCanonical(ObjectNode owner, String name) {
    if (owner.get(name) instanceof ObjectNode amounts) {
      amounts.fieldNames().forEachRemaining(resource -> makeCanonical(amounts, resource));
    } else {
      Quantity quantity = Quantity.parse(owner.path(name).asText());
      if (quantity != null) {
        owner.put(name, quantity.toString());
      }
    }
  }

  private static boolean holds(String condition, JsonNode target) {
    String[] sides = condition.split("=", -1);
    JsonNode value = target.path(sides[0]);
    return sides[1].isEmpty()
        ? isUnset(value)
        : List.of(sides[1].split("\\|", -1)).contains(value.asText());
  }
}
