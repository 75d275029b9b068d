package dev.pratique.cel.internal.policy.run;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Values;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The name {@code request}: an admission request, with the fields that Kubernetes never leaves out.
 */
final class RequestValue extends MapValue {
  private static final List<String> FIELDS =
      List.of(
          "uid",
          "kind",
          "resource",
          "subResource",
          "requestKind",
          "requestResource",
          "requestSubResource",
          "name",
          "namespace",
          "operation",
          "userInfo",
          "object",
          "oldObject",
          "dryRun",
          "options");

  private final JsonNode request;

  RequestValue(JsonNode request) {
    this.request = request;
  }

  @Override
  public @Nullable Object find(Object key) {
    if (!(key instanceof String name) || !FIELDS.contains(name)) {
      return null;
    }
    JsonNode value = request.get(name);
    if (value != null) {
      return Values.of(value);
    }
    return switch (name) {
      case "uid" -> "";
      case "userInfo" -> MapValue.wrap(Map.of());
      case "options" -> Values.NULL;
      default -> null;
    };
  }

  @Override
  public int size() {
    return keys().size();
  }

  @Override
  public ListValue keys() {
    return ListValue.copyOf(FIELDS.stream().filter(name -> find(name) != null).toList());
  }
}
