package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;
import static dev.pratique.differential.Trees.object;
import static dev.pratique.differential.Trees.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Validation patterns, made from a sample so that they reach into resources like it. */
final class Patterns {
  private final Dice dice;
  private final Values values;

  Patterns(Dice dice) {
    this.dice = dice;
    this.values = new Values(dice);
  }

  /** Returns {@code pattern} or {@code anyPattern}, as the fields of a validation. */
  ObjectNode check(JsonNode sample) {
    JsonNode body = ((ObjectNode) sample.deepCopy()).without(List.of("apiVersion", "kind"));
    return dice.percent(75)
        ? object("pattern", map(body))
        : object("anyPattern", dice.several(1, 3, () -> map(body)));
  }

  private JsonNode like(JsonNode sample) {
    if (dice.percent(4)) {
      return dice.of(tree("*"), tree("?*"), NullNode.getInstance(), object(), list(), values.any());
    }
    if (sample.isArray() && !sample.isEmpty()) {
      return dice.several(1, dice.percent(15) ? 2 : 1, () -> like(dice.element(sample)));
    }
    return sample.isObject() ? map(sample) : scalar(sample);
  }

  private ObjectNode map(JsonNode sample) {
    ObjectNode pattern = object();
    for (String key : dice.some(sample.size() > 2 ? 3 : 2, Trees.keys(sample))) {
      JsonNode value = sample.get(key);
      String anchor =
          dice.percent(60)
              ? "%s"
              : dice.word(
                  "(%s) (%s) =(%s) =(%s) =(%s) X(%s) <(%s)"
                      + (value.isArray() ? " ^(%s) ^(%s) ^(%s)" : ""));
      pattern.set(
          anchor.formatted(dice.percent(6) ? "absent" : key),
          key.equals("metadata")
              ? Documented.METADATA_THAT_IS_NO_MAP_OF_TEXTS.avoidedBy(metadata(value))
              : like(value));
    }
    return pattern;
  }

  private ObjectNode metadata(JsonNode sample) {
    String field = dice.among(Trees.keys(sample));
    ObjectNode entries = object();
    for (String key : dice.some(2, Trees.keys(sample.get(field)))) {
      String anchor = dice.percent(60) ? "%s" : dice.word("(%s) =(%s) X(%s) <(%s)");
      String name =
          dice.percent(15)
              ? Documented.A_WILDCARD_KEY_THAT_FITS_SEVERAL.avoidedBy("?" + key.substring(1))
              : key;
      entries.put(
          anchor.formatted(name), dice.percent(30) ? "?*" : term(sample.get(field).get(key)));
    }
    return object(dice.word("%s %s =(%s) (%s)").formatted(field), entries);
  }

  JsonNode scalar(JsonNode sample) {
    return switch (dice.below(12)) {
      case 0, 1, 2, 3 -> sample;
      case 4 -> tree(dice.word("* ?*"));
      case 5 -> values.scalar();
      case 6 -> tree(term(sample) + dice.of(" | ", "|", " & ") + term(sample));
      case 7 ->
          tree(
              dice.of(
                  "{{ request.object.metadata.labels.app }}",
                  "{{ request.object.spec.keep || `30` }}",
                  "{{ request.object.kind }}*",
                  "$(./../name)",
                  "<=$(./../../limits/memory)",
                  "{{ @ }}"));
      default -> tree(term(sample));
    };
  }

  private String term(JsonNode sample) {
    String text = dice.percent(60) ? sample.asText() : values.scalar().asText();
    return switch (dice.below(6)) {
      case 0 -> text;
      case 1 -> text.substring(0, Math.min(1, text.length())) + "*";
      case 2 -> "!" + text;
      case 3 -> dice.word("1-100 0!-30 100m-2 64Mi-1Gi 1Mi!-500M 1m-24h -5-5 0.5-1.5");
      default -> dice.of(">", ">=", "<", "<=", "> ") + text;
    };
  }
}
