package dev.pratique.internal.classic.mutate.merge;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.patch.MergeSchema;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Growth;
import dev.pratique.internal.value.json.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries out an edit, copying only what it changes. */
final class Merger {
  private final Budget budget;
  private final @Nullable OpenLists loop;

  Merger(Budget budget, @Nullable OpenLists loop) {
    this.budget = budget;
    this.loop = loop;
  }

  /**
   * Returns the new value of a field: null to remove it, and the same instance if nothing changes.
   *
   * @param current null if the field is missing
   */
  @Nullable JsonNode merge(@Nullable JsonNode current, Edit edit, MergeSchema schema, String name) {
    JsonNode present = current == null || current.isNull() ? null : current;
    if (edit instanceof Edit.Fields fields) {
      requireKind(present, present == null || present.isObject(), edit);
      return switch (fields.directive()) {
        case DELETE -> null;
        case REPLACE -> unlessEqual(present, mergeMap(null, fields, schema));
        case MERGE -> mergeMap(present, fields, schema);
      };
    }
    if (edit instanceof Edit.Elements elements) {
      requireKind(present, present == null || present.isArray(), edit);
      return elements.directive() == Directive.DELETE
          ? null
          : mergeList(present, elements, schema, name);
    }
    JsonNode value = edit.toJson();
    if (value.isNull()) {
      return null;
    }
    requireKind(present, present == null || present.isValueNode(), edit);
    Growth.charge(value, 0, budget);
    // As in Kyverno, a number or boolean that overwrites a text becomes a text.
    return unlessEqual(
        present, present != null && present.isTextual() ? MergeScalars.quoted(value) : value);
  }

  private JsonNode mergeMap(@Nullable JsonNode current, Edit.Fields edit, MergeSchema inherited) {
    // A resource may hold others, as a custom resource holds a Deployment.
    MergeSchema schema =
        inherited.isKnown() || current == null ? inherited : MergeSchema.of(current);
    List<Edit.Member> members = edit.members();
    JsonNode result = current == null ? Json.smallObject(members.size()) : current;
    budget.spend(members.size());
    for (int i = 0; i < members.size(); i++) {
      String name = members.get(i).name();
      JsonNode before = result.get(name);
      JsonNode after = merge(before, members.get(i).edit(), schema.field(name), name);
      if (!Json.same(before, after)) {
        if (Json.same(result, current)) {
          result = Json.copyToEdit(result, budget);
        }
        if (after == null) {
          ((ObjectNode) result).remove(name);
        } else {
          ((ObjectNode) result).set(name, after);
        }
      }
    }
    return result;
  }

  private JsonNode mergeList(
      @Nullable JsonNode present, Edit.Elements edit, MergeSchema schema, String name) {
    JsonNode current = present == null ? Json.array() : present;
    budget.spend(edit.stated().size());
    if (!schema.isMerged() && (!edit.stated().isEmpty() || edit.fitted().isEmpty())) {
      return unlessEqual(present, replaceList(current, edit, name));
    }
    if (schema.isMerged() && schema.mergeKeys().isEmpty()) {
      budget.spend(current.size());
      JsonNode kept = edit.directive() == Directive.REPLACE ? Json.array() : current;
      return unlessEqual(present, union(edit, kept, name));
    }
    KeyedList open = loop == null ? null : loop.find(current);
    KeyedList list = open != null ? open : new KeyedList(current, schema, name, budget);
    list.merge(edit, this, loop != null && name.equals("initContainers"));
    if (open != null) {
      return current;
    }
    // A list that was opened has to reach the next turn, even if this one has changed nothing.
    return loop == null ? unlessEqual(present, list.toJson()) : loop.keepIfLong(list);
  }

  private JsonNode replaceList(JsonNode current, Edit.Elements edit, String name) {
    for (Edit element : edit.stated()) {
      if (element instanceof Edit.Fields fields && fields.directive() == Directive.DELETE) {
        throw new EvaluationException(
            "`$patch: delete` cannot find an element of `" + name + "`, which has no merge key");
      }
    }
    ArrayNode list = edit.toJson();
    Growth.charge(list, 0, budget);
    KeyedList open = loop == null ? null : loop.find(current);
    for (Edit.Fitted fitted : edit.fitted()) {
      JsonNode found = open == null ? current.get(fitted.id()) : open.element(fitted.id());
      // An element may be fitted twice, and the two must not share a list that is edited in place.
      JsonNode element =
          merge(loop == null ? found : found.deepCopy(), fitted.edit(), MergeSchema.NONE, "");
      if (element != null) {
        list.add(element);
      }
    }
    return list;
  }

  private static JsonNode union(Edit.Elements edit, JsonNode current, String name) {
    ArrayNode list = Json.array();
    Set<String> seen = new HashSet<>();
    for (JsonNode element : edit.toJson()) {
      if (element.isContainerNode()) {
        throw new EvaluationException("`" + name + "` can hold neither maps nor lists");
      }
      if (!element.isNull() && seen.add(MergeScalars.text(element))) {
        list.add(element);
      }
    }
    for (JsonNode element : current) {
      if (!seen.contains(MergeScalars.text(element))) {
        list.add(element);
      }
    }
    return list;
  }

  private static JsonNode unlessEqual(@Nullable JsonNode before, JsonNode after) {
    return before != null && Json.equal(before, after) ? before : after;
  }

  private static void requireKind(@Nullable JsonNode current, boolean fits, Edit edit) {
    if (current != null && !fits) {
      throw new EvaluationException(wrongKind(current, edit.toJson()));
    }
  }

  static String wrongKind(JsonNode expected, JsonNode actual) {
    return "wrong node kind: expected %s but got %s: node contents:\n%s\n"
        .formatted(kindOf(expected), kindOf(actual), GoText.json(actual));
  }

  private static String kindOf(JsonNode value) {
    return value.isObject() ? "MappingNode" : value.isArray() ? "SequenceNode" : "ScalarNode";
  }
}
