package dev.pratique.cel.internal.policy.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.internal.patch.MergeSchema;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Merges a partial object into a resource, as server-side apply does. What Kubernetes takes for one
 * value, such as {@code args} or {@code tolerations}, is refused unless the policy asks for it to
 * be replaced whole.
 */
final class ApplyConfiguration {
  private final Budget budget;
  private final boolean isKnownKind;
  private final boolean replacesAtomicFields;
  private final List<String> atomics = new ArrayList<>();

  private ApplyConfiguration(Budget budget, boolean isKnownKind, boolean replacesAtomicFields) {
    this.replacesAtomicFields = replacesAtomicFields;
    this.budget = budget;
    this.isKnownKind = isKnownKind;
  }

  /** Returns the merged resource, which shares all that stays; throws {@link CelException}. */
  static JsonNode apply(
      JsonNode resource, JsonNode patch, boolean replacesAtomicFields, Budget budget) {
    MergeSchema schema = MergeSchema.of(resource);
    ApplyConfiguration merge =
        new ApplyConfiguration(budget, schema.isKnown(), replacesAtomicFields);
    // The metadata of a custom resource merge like any other's.
    JsonNode merged =
        merge.map(
            resource, patch, schema.isKnown() ? schema : MergeSchema.of("v1", "ConfigMap"), "");
    if (!replacesAtomicFields && !merge.atomics.isEmpty()) {
      throw new CelException(
          "error applying patch: invalid ApplyConfiguration: may not mutate atomic arrays, maps or structs: "
              + String.join(", ", merge.atomics));
    }
    return merged;
  }

  private JsonNode value(JsonNode live, JsonNode patch, MergeSchema schema, String path) {
    budget.spend(1);
    if (patch.isNull()) {
      throw new CelException(
          "error applying patch: " + path + " is null; only a JSONPatch can remove a field");
    }
    if (!Json.isAbsent(live)
        && (live.isObject() != patch.isObject() || live.isArray() != patch.isArray())) {
      throw new CelException(
          "error applying patch: " + path + " has another type than the field of the resource");
    }
    if (patch.isObject() && !schema.isAtomic()) {
      return map(live, patch, schema, path);
    }
    if (patch.isArray() && (schema.isSet() || !schema.listKeys().isEmpty())) {
      return list(live, patch, schema, path);
    }
    boolean isSame = Json.equal(live, patch);
    // Without its schema, a list of a custom resource can be set only where that loses nothing.
    boolean losesElements = !isSame && !live.isEmpty();
    if (patch.isContainerNode() && (isKnownKind || losesElements)) {
      atomics.add(path);
      // Its definition may give the list a key, and server-side apply would then keep them.
      if (replacesAtomicFields && !isKnownKind && patch.isArray() && live.path(0).isObject()) {
        throw new CelException(
            "error applying patch: "
                + path
                + " is a list of a custom resource, whose merge key is not known; use a JSONPatch");
      }
    }
    return isSame ? live : patch;
  }

  private JsonNode map(JsonNode live, JsonNode patch, MergeSchema schema, String path) {
    ObjectNode changed = live.isObject() ? null : Json.object();
    for (Map.Entry<String, JsonNode> field : patch.properties()) {
      JsonNode before = live.path(field.getKey());
      JsonNode after =
          value(
              before, field.getValue(), schema.field(field.getKey()), path + "." + field.getKey());
      if (!Json.same(before, after)) {
        changed = changed == null ? Json.shallowCopy(live) : changed;
        changed.set(field.getKey(), after);
      }
    }
    return changed == null ? live : changed;
  }

  /**
   * The patch's elements come in its order; the others stay ahead of the next one that both have.
   */
  private JsonNode list(JsonNode live, JsonNode patch, MergeSchema schema, String path) {
    budget.spend((long) live.size() + patch.size());
    List<JsonNode> liveKeys = new ArrayList<>();
    Map<JsonNode, JsonNode> liveByKey = new HashMap<>();
    for (JsonNode element : live) {
      JsonNode key = key(element, schema);
      liveKeys.add(key);
      liveByKey.put(key, element);
    }
    Map<JsonNode, JsonNode> wanted = new LinkedHashMap<>();
    for (JsonNode element : patch) {
      if (wanted.put(key(element, schema), element) != null) {
        throw new CelException(
            "error applying patch: "
                + path
                + ": duplicate entries for key "
                + key(element, schema));
      }
    }
    List<JsonNode> shared = wanted.keySet().stream().filter(liveByKey::containsKey).toList();
    ArrayNode merged = Json.array();
    int cursor = 0;
    int nextShared = 0;
    int index = 0;
    for (Map.Entry<JsonNode, JsonNode> element : wanted.entrySet()) {
      JsonNode stop = nextShared < shared.size() ? shared.get(nextShared) : null;
      for (; cursor < live.size() && !liveKeys.get(cursor).equals(stop); cursor++) {
        if (!wanted.containsKey(liveKeys.get(cursor))) {
          merged.add(live.get(cursor));
        }
      }
      JsonNode before = liveByKey.getOrDefault(element.getKey(), MissingNode.getInstance());
      merged.add(value(before, element.getValue(), schema.element(), path + "[" + index++ + "]"));
      nextShared += element.getKey().equals(stop) ? 1 : 0;
    }
    for (; cursor < live.size(); cursor++) {
      if (!wanted.containsKey(liveKeys.get(cursor))) {
        merged.add(live.get(cursor));
      }
    }
    return merged.equals(live) ? live : merged;
  }

  private static JsonNode key(JsonNode element, MergeSchema schema) {
    if (schema.listKeys().isEmpty()) {
      return element;
    }
    ArrayNode key = Json.array();
    for (String field : schema.listKeys()) {
      // The protocol of a port is the one key with a default other than the empty value.
      key.add(element.path(field).asText(field.equals("protocol") ? "TCP" : ""));
    }
    return key;
  }
}
