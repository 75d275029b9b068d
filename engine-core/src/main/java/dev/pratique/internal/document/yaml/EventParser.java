package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;

/**
 * Reads any YAML document from SnakeYAML's events. An alias shares its anchor's tree, and is
 * charged for all that it stands for.
 */
final class EventParser {
  private static final String SYNTAX_HELP =
      "check the indentation, and put quotes around a text that holds `: `, ` #` or starts with a sign such as `*`, `{` or `!`";

  private record Anchor(
      JsonNode value, @Nullable Place place, long values, long characters, int height) {}

  private final Parser events;
  private final Allowance allowance;
  private final boolean recordsPlaces;
  private final Map<String, Anchor> anchors = new HashMap<>();
  private @Nullable Mark mark;
  private @Nullable Place place;
  private long values;
  private long characters;
  private long aliasedValues;
  private long aliasedCharacters;
  private int deepest;

  EventParser(String text, Limits limits, boolean recordsPlaces) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    this.events = new ParserImpl(new TabTolerantScanner(text, options));
    this.allowance = new Allowance(limits);
    this.recordsPlaces = recordsPlaces;
  }

  /** Returns the place of the value that was read last. */
  @Nullable Place place() {
    return place;
  }

  JsonNode document() {
    try {
      next();
      if (next().is(Event.ID.StreamEnd)) {
        return NullNode.getInstance();
      }
      JsonNode value = value(next(), 0);
      next();
      if (!next().is(Event.ID.StreamEnd)) {
        throw Refusal.invalid(
            "more text follows the document", "put a line with `---` between documents");
      }
      return value;
    } catch (Refusal e) {
      throw at(mark, e);
    } catch (MarkedYAMLException e) {
      throw syntaxError(e);
    } catch (YAMLException | IllegalArgumentException e) {
      throw at(mark, Refusal.invalid("this is not valid YAML: " + e.getMessage(), SYNTAX_HELP));
    }
  }

  private static Refusal syntaxError(MarkedYAMLException e) {
    String context = e.getContext() == null ? "" : " " + e.getContext();
    String problem = (e.getProblem() + context).replace('\n', ' ').replace("\0", "");
    // What was never closed is best shown where it was opened.
    boolean isUnclosed =
        problem.contains("end of stream") || problem.contains("could not find expected");
    Mark where = isUnclosed && e.getContextMark() != null ? e.getContextMark() : e.getProblemMark();
    return at(where, Refusal.invalid("this is not valid YAML: " + problem, SYNTAX_HELP));
  }

  private static Refusal at(@Nullable Mark mark, Refusal refusal) {
    return mark == null ? refusal : refusal.at(mark.getLine(), mark.getColumn());
  }

  private Event next() {
    Event event = events.getEvent();
    mark = event.getStartMark();
    return event;
  }

  private JsonNode value(Event event, int depth) {
    allowance.countValue();
    if (event instanceof AliasEvent alias) {
      return alias(alias.getAnchor(), depth);
    }
    long valuesBefore = values++;
    long charactersBefore = characters;
    int deepestBefore = deepest;
    deepest = depth;
    Place here = recordsPlaces ? new Place(event.getStartMark().getIndex()) : null;
    JsonNode value;
    if (event instanceof ScalarEvent scalar) {
      value = scalar(scalar);
    } else {
      allowance.checkDepth(++deepest);
      value = event.is(Event.ID.MappingStart) ? map(depth + 1, here) : list(depth + 1, here);
    }
    String anchor = ((NodeEvent) event).getAnchor();
    if (anchor != null) {
      // An anchor takes the heap of two more values.
      allowance.countValue();
      allowance.countValue();
      anchors.put(
          anchor,
          new Anchor(
              value, here, values - valuesBefore, characters - charactersBefore, deepest - depth));
    }
    deepest = Math.max(deepest, deepestBefore);
    place = here;
    return value;
  }

  private JsonNode alias(String name, int depth) {
    Anchor anchor = anchors.get(name);
    if (anchor == null) {
      throw Refusal.invalid(
          "the alias `*" + name + "` has no anchor that ends before it in this document",
          "put the value in quotes if it is a text that starts with `*`");
    }
    values += anchor.values;
    characters += anchor.characters;
    aliasedValues += anchor.values;
    aliasedCharacters += anchor.characters;
    allowance.checkAliases(aliasedValues, aliasedCharacters);
    deepest = Math.max(deepest, depth + anchor.height);
    allowance.checkDepth(deepest);
    place = anchor.place;
    return anchor.value;
  }

  private JsonNode scalar(ScalarEvent event) {
    String text = event.getValue();
    characters += text.length();
    if (event.getTag() != null) {
      return Scalars.tagged(event.getTag(), text);
    }
    return event.isPlain() ? Scalars.plain(text) : TextNode.valueOf(text);
  }

  private JsonNode list(int depth, @Nullable Place here) {
    ArrayNode list = Json.array();
    for (Event event = next(); !event.is(Event.ID.SequenceEnd); event = next()) {
      list.add(value(event, depth));
      if (here != null && place != null) {
        here.addElement(place);
      }
    }
    return list;
  }

  private JsonNode map(int depth, @Nullable Place here) {
    ObjectNode map = Json.object();
    for (Event event = next(); !event.is(Event.ID.MappingEnd); event = next()) {
      String key = Scalars.key(value(event, depth));
      JsonNode value = value(next(), depth);
      if (key.equals("<<") && event instanceof ScalarEvent scalar && scalar.isPlain()) {
        merge(map, here, value);
      } else {
        map.set(key, value);
        if (here != null && place != null) {
          here.add(key, event.getStartMark().getIndex(), place);
        }
      }
    }
    return map;
  }

  // To Kubernetes a merge overrides the keys above it, and the first of several maps wins.
  private void merge(ObjectNode map, @Nullable Place here, JsonNode value) {
    JsonNode sources = value.isArray() ? value : Json.array().addAll(List.of(value));
    for (int i = sources.size() - 1; i >= 0; i--) {
      if (!(sources.get(i) instanceof ObjectNode source)) {
        throw Refusal.invalid(
            "`<<` takes a map or a list of maps", "refer to a map, as in `<<: *defaults`");
      }
      map.setAll(source);
      Place from =
          place == null || !value.isArray() ? place : place.children().get(Integer.toString(i));
      if (here != null && from != null) {
        here.children().putAll(from.children());
      }
    }
  }
}
