package dev.pratique.convert.internal.value;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A part of a request that a rule reads, with the values that it compares it with. The self-check
 * derives its requests from these. Not thread-safe.
 */
public final class Shape {
  private final Type type;
  private final boolean isRequired;
  private final Map<String, Shape> fields = new LinkedHashMap<>();
  private final Set<JsonNode> samples = new LinkedHashSet<>();
  private @Nullable Shape element;

  public Shape(Type type, boolean isRequired) {
    this.type = type;
    this.isRequired = isRequired;
  }

  public Shape field(String name, Type fieldType, boolean required) {
    return fields.computeIfAbsent(name, unseen -> new Shape(fieldType, required));
  }

  public Shape field(String name) {
    return field(name, type.field(name), type.requires(name));
  }

  public Shape element() {
    if (element == null) {
      element = new Shape(type.element(), true);
    }
    return element;
  }

  public void addSample(JsonNode value) {
    if (value.isArray()) {
      value.forEach(this::addSample);
    } else if (value.isValueNode() && !value.isNull()) {
      samples.add(value);
    }
  }

  public Type type() {
    return type;
  }

  public boolean isRequired() {
    return isRequired;
  }

  public Map<String, Shape> fields() {
    return fields;
  }

  public Set<JsonNode> samples() {
    return samples;
  }

  public boolean isList() {
    return type.is(Type.Sort.LIST) || (type.is(Type.Sort.UNKNOWN) && element != null);
  }
}
