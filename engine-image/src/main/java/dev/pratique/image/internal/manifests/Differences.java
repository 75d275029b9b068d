package dev.pratique.image.internal.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Compares the values in two resources. As for Kyverno, null and what is empty count as absent. */
final class Differences {
  private final Predicate<String> ignored;
  private final Budget budget;
  private final List<ObjectNode> found = new ArrayList<>();

  private Differences(Predicate<String> ignored, Budget budget) {
    this.ignored = ignored;
    this.budget = budget;
  }

  /** Returns one {@code key} with its {@code values} for each field that differs, in order. */
  static List<ObjectNode> between(
      JsonNode signed, JsonNode actual, Predicate<String> ignored, Budget budget) {
    Differences differences = new Differences(ignored, budget);
    differences.compare("", signed, actual);
    differences.found.sort(Comparator.comparing(item -> Json.text(item, "key")));
    return differences.found;
  }

  private void compare(String path, JsonNode signed, JsonNode actual) {
    budget.spend(1);
    if (signed.isContainerNode() && signed.getNodeType() == actual.getNodeType()) {
      compareChildren(path, signed, actual);
      return;
    }
    compareChildren(path, signed, MissingNode.getInstance());
    compareChildren(path, MissingNode.getInstance(), actual);
    JsonNode before = signed.isValueNode() ? signed : NullNode.getInstance();
    JsonNode after = actual.isValueNode() ? actual : NullNode.getInstance();
    if (!Json.equal(before, after) && !ignored.test(path)) {
      budget.grow(path.length());
      ObjectNode item = Json.object().put("key", path);
      item.putObject("values").<ObjectNode>set("after", after).set("before", before);
      found.add(item);
    }
  }

  private void compareChildren(String path, JsonNode signed, JsonNode actual) {
    String prefix = path.isEmpty() ? "" : path + ".";
    if (signed.isArray() || actual.isArray()) {
      for (int i = 0; i < Math.max(signed.size(), actual.size()); i++) {
        compare(prefix + i, signed.path(i), actual.path(i));
      }
      return;
    }
    Set<String> names = new LinkedHashSet<>();
    signed.fieldNames().forEachRemaining(names::add);
    actual.fieldNames().forEachRemaining(names::add);
    names.forEach(name -> compare(prefix + name, signed.path(name), actual.path(name)));
  }
}
