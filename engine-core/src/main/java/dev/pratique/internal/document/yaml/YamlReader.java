package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.value.json.Allowance;
import dev.pratique.internal.value.json.Json;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;

/**
 * Builds the tree of one document from SnakeYAML's events; use it once. An alias shares its
 * anchor's tree, and is charged for all that it stands for. Throws {@link UnreadableException}.
 */
public final class YamlReader {
  private final Events events;
  private final Limits limits;
  private final Anchors anchors;
  private final List<Span> items = new ArrayList<>(0);
  private Allowance allowance;
  private boolean recordsOffsets;
  private @Nullable Runnable betweenItems;
  private @Nullable JsonNode outlined;
  // Of the value that was read last.
  private @Nullable ValueOffsets offsets;
  private long values;
  private long characters;
  private int deepest;

  /** Takes the column and the anchors of a text that was cut out of a longer one. */
  public YamlReader(String text, int firstColumn, Map<String, Anchor> anchors, Limits limits) {
    this(new TextCursor(text, firstColumn), anchors, limits);
  }

  private YamlReader(TextCursor cursor, Map<String, Anchor> anchors, Limits limits) {
    this.events = new Events(cursor);
    this.limits = limits;
    this.anchors = new Anchors(new HashMap<>(anchors), limits);
    this.allowance = UnreadableException.allowance(limits);
  }

  /**
   * Reads a document of any length, with each of its {@code items} held to the limits on its own.
   *
   * @param betweenItems runs before and after each item
   */
  public static Outline outline(
      Reader text, int firstColumn, Limits limits, Runnable betweenItems) {
    YamlReader reader = new YamlReader(new TextCursor(text, firstColumn), Map.of(), limits);
    reader.betweenItems = betweenItems;
    JsonNode envelope = reader.document();
    JsonNode last = envelope.path("items");
    if (last.isArray() && !Json.same(last, reader.outlined)) {
      throw UnreadableException.tooLarge(limits);
    }
    return new Outline(envelope, last.isArray() ? reader.items : List.of());
  }

  /** Returns the only document; a null node if there is none. */
  public JsonNode document() {
    JsonNode value = firstDocument();
    events.requireEnd();
    return value;
  }

  /** Reads the document to learn where its values are written. */
  public ValueOffsets offsets() {
    recordsOffsets = true;
    document();
    return offsets != null ? offsets : new ValueOffsets(0);
  }

  JsonNode firstDocument() {
    if (!events.enterDocument()) {
      return NullNode.getInstance();
    }
    JsonNode value;
    try {
      value = value(events.next(), 0);
    } catch (UnreadableException e) {
      throw events.located(e);
    }
    events.leaveDocument();
    return value;
  }

  private JsonNode value(Event event, int depth) {
    allowance.countValue();
    if (event instanceof AliasEvent alias) {
      return repeat(anchors.use(alias.getAnchor()), depth);
    }
    long valuesBefore = values++;
    long charactersBefore = characters;
    int deepestBefore = deepest;
    deepest = depth;
    ValueOffsets here = recordsOffsets ? new ValueOffsets(event.getStartMark().getIndex()) : null;
    JsonNode value;
    if (event instanceof ScalarEvent scalar) {
      value = scalar(scalar);
    } else {
      allowance.checkDepth(++deepest);
      value = event.is(Event.ID.MappingStart) ? map(depth + 1, here) : list(depth + 1, here);
    }
    String name = ((NodeEvent) event).getAnchor();
    if (name != null) {
      // An anchor takes the heap of two more values.
      allowance.countValue();
      allowance.countValue();
      anchors.define(
          name,
          new Anchor(
              value, here, values - valuesBefore, characters - charactersBefore, deepest - depth));
    }
    deepest = Math.max(deepest, deepestBefore);
    offsets = here;
    return value;
  }

  private JsonNode repeat(Anchor anchor, int depth) {
    values += anchor.values();
    characters += anchor.characters();
    deepest = Math.max(deepest, depth + anchor.height());
    allowance.checkDepth(deepest);
    offsets = anchor.offsets();
    return anchor.value();
  }

  private JsonNode scalar(ScalarEvent event) {
    String text = event.getValue();
    characters += text.length();
    if (event.getTag() != null) {
      return Scalars.tagged(event.getTag(), text);
    }
    return event.isPlain() ? Scalars.plain(text) : TextNode.valueOf(text);
  }

  private JsonNode list(int depth, @Nullable ValueOffsets here) {
    ArrayNode list = Json.array();
    for (Event event = events.next(); !event.is(Event.ID.SequenceEnd); event = events.next()) {
      JsonNode element = value(event, depth);
      if (here != null && offsets != null) {
        here.add(Integer.toString(list.size()), event.getStartMark().getIndex(), offsets);
      }
      list.add(element);
    }
    return list;
  }

  private JsonNode map(int depth, @Nullable ValueOffsets here) {
    ObjectNode map = Json.object();
    for (Event event = events.next(); !event.is(Event.ID.MappingEnd); event = events.next()) {
      String key = Scalars.key(value(event, depth));
      Event start = events.next();
      JsonNode value =
          betweenItems != null
                  && depth == 1
                  && key.equals("items")
                  && start.is(Event.ID.SequenceStart)
              ? outlineItems(betweenItems)
              : value(start, depth);
      if (key.equals("<<") && event instanceof ScalarEvent scalar && scalar.isPlain()) {
        merge(map, here, value);
      } else {
        map.set(key, value);
        if (here != null && offsets != null) {
          here.add(key, event.getStartMark().getIndex(), offsets);
        }
      }
    }
    return map;
  }

  private JsonNode outlineItems(Runnable between) {
    Allowance ofEnvelope = allowance;
    ArrayNode first = Json.array();
    items.clear();
    for (Event event = events.next(); !event.is(Event.ID.SequenceEnd); event = events.next()) {
      ofEnvelope.countValue();
      between.run();
      allowance = UnreadableException.allowance(limits);
      anchors.startItem();
      JsonNode item = value(event, 2);
      items.add(events.spanFrom(event, anchors.endItem()));
      if (first.isEmpty() && !item.isNull()) {
        first.add(item);
      }
    }
    between.run();
    allowance = ofEnvelope;
    outlined = first;
    return first;
  }

  // To Kubernetes a merge overrides the keys above it, and the first of several maps wins.
  private void merge(ObjectNode map, @Nullable ValueOffsets here, JsonNode value) {
    JsonNode sources = value.isArray() ? value : Json.array().addAll(List.of(value));
    for (int i = sources.size() - 1; i >= 0; i--) {
      if (!(sources.get(i) instanceof ObjectNode source)) {
        throw UnreadableException.invalid(
            "`<<` takes a map or a list of maps", "refer to a map, as in `<<: *defaults`");
      }
      map.setAll(source);
      ValueOffsets from =
          offsets == null || !value.isArray()
              ? offsets
              : offsets.children().get(Integer.toString(i));
      if (here != null && from != null) {
        here.children().putAll(from.children());
      }
    }
  }
}
