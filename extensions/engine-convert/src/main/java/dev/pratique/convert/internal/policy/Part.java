package dev.pratique.convert.internal.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.internal.classic.model.ExceptionSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A policy of a CEL kind that has no name yet.
 *
 * @param kind the cluster-wide kind
 * @param suffix tells it from other parts of the same rule
 * @param head the fields of its spec that say what it is about
 * @param tail the fields that say what it does, each a list
 */
public record Part(
    String kind,
    List<String> rules,
    String suffix,
    ObjectNode head,
    Map<String, Cel> variables,
    ObjectNode tail,
    List<Exemption> exemptions) {

  /**
   * When a classic exception applies.
   *
   * @param isPartial whether it lifts single Pod Security controls, for which the policy asks
   */
  public record Exemption(ExceptionSpec source, Cel condition, boolean isPartial) {}

  /** Returns one policy for two parts that differ only in what they check or change. */
  Optional<Part> joinedWith(Part other) {
    // A variable keeps its first value, so a later mutation would not see an earlier one in it.
    boolean canJoin =
        kind.equals("ValidatingPolicy")
            || (kind.equals("MutatingPolicy")
                && other.variables.keySet().stream().allMatch("podPath"::equals));
    Map<String, Cel> all = new LinkedHashMap<>(variables);
    if (!canJoin
        || !kind.equals(other.kind)
        || !head.equals(other.head)
        || !exemptions.equals(other.exemptions)
        || other.variables.entrySet().stream()
            .anyMatch(
                each ->
                    !each.getValue()
                        .equals(all.computeIfAbsent(each.getKey(), name -> each.getValue())))) {
      return Optional.empty();
    }
    ObjectNode both = tail.deepCopy();
    for (Map.Entry<String, JsonNode> field : other.tail.properties()) {
      ArrayNode entries = both.withArray(field.getKey());
      for (JsonNode entry : field.getValue()) {
        if (kind.equals("MutatingPolicy") || !Iterables.contains(entries, entry)) {
          entries.add(entry);
        }
      }
    }
    return Optional.of(
        new Part(
            kind,
            Stream.concat(rules.stream(), other.rules.stream()).distinct().toList(),
            suffix,
            head,
            all,
            both,
            exemptions));
  }

  ObjectNode spec() {
    ObjectNode spec = head.deepCopy();
    variables.forEach(
        (name, value) ->
            spec.withArray("variables")
                .addObject()
                .put("name", name)
                .put("expression", value.toString()));
    return spec.setAll(tail);
  }
}
