package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.emitter.Emitter;
import org.yaml.snakeyaml.events.DocumentEndEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.ImplicitTuple;
import org.yaml.snakeyaml.events.MappingEndEvent;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceEndEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.events.StreamEndEvent;
import org.yaml.snakeyaml.events.StreamStartEvent;

/** Gives SnakeYAML's emitter a tree, so that YAML 1.1 and 1.2 both read back the same value. */
final class YamlEmitter {
  private static final ImplicitTuple UNTAGGED = new ImplicitTuple(true, true);

  private final Set<String> onOneLine;
  private final Set<String> asBlocks;

  private YamlEmitter(Set<String> onOneLine, Set<String> asBlocks) {
    this.onOneLine = onOneLine;
    this.asBlocks = asBlocks;
  }

  static String write(JsonNode tree, Set<String> onOneLine, Set<String> asBlocks) {
    DumperOptions options = new DumperOptions();
    options.setSplitLines(false);
    options.setWidth(Integer.MAX_VALUE);
    options.setMaxSimpleKeyLength(512);
    StringWriter text = new StringWriter(1024);
    Emitter out = new Emitter(text, options);
    try {
      out.emit(new StreamStartEvent(null, null));
      out.emit(new DocumentStartEvent(null, null, false, null, null));
      new YamlEmitter(onOneLine, asBlocks).emit(tree, "", out);
      out.emit(new DocumentEndEvent(null, null, false));
      out.emit(new StreamEndEvent(null, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private void emit(JsonNode value, String key, Emitter out) throws IOException {
    switch (value.getNodeType()) {
      case OBJECT -> {
        out.emit(new MappingStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
        for (Map.Entry<String, JsonNode> field : value.properties()) {
          out.emit(scalar(field.getKey(), styleOf(field.getKey())));
          emit(field.getValue(), field.getKey(), out);
        }
        out.emit(new MappingEndEvent(null, null));
      }
      case ARRAY -> {
        FlowStyle style = onOneLine.contains(key) ? FlowStyle.FLOW : FlowStyle.BLOCK;
        out.emit(new SequenceStartEvent(null, null, true, null, null, style));
        for (JsonNode element : value) {
          emit(element, "", out);
        }
        out.emit(new SequenceEndEvent(null, null));
      }
      case NULL, MISSING -> out.emit(scalar("null", ScalarStyle.PLAIN));
      case BOOLEAN, NUMBER -> out.emit(scalar(withoutExponent(value), ScalarStyle.PLAIN));
      default -> {
        ScalarStyle style = styleOf(value.asText());
        boolean isBlock = style == ScalarStyle.PLAIN && asBlocks.contains(key);
        out.emit(scalar(value.asText(), isBlock ? ScalarStyle.LITERAL : style));
      }
    }
  }

  private static ScalarEvent scalar(String text, ScalarStyle style) {
    return new ScalarEvent(null, null, UNTAGGED, text, null, null, style);
  }

  private static String withoutExponent(JsonNode value) {
    return value.isFloatingPointNumber() && Double.isFinite(value.doubleValue())
        ? BigDecimal.valueOf(value.doubleValue()).stripTrailingZeros().toPlainString()
        : value.asText();
  }

  /** The emitter quotes what YAML's syntax needs quoted; this adds what would change its value. */
  private static ScalarStyle styleOf(String text) {
    for (int i = 0; i < text.length(); i++) {
      if ("\t\u0085\u2028\u2029\uFEFF".indexOf(text.charAt(i)) >= 0) {
        return ScalarStyle.DOUBLE_QUOTED;
      }
    }
    if (text.indexOf('\n') >= 0) {
      // A block with such edges needs indicators that break when output is joined or indented.
      boolean hasPlainEdges = text.charAt(0) > ' ' && !text.endsWith("\n\n");
      return hasPlainEdges ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED;
    }
    return Scalars.mayChangeType(text) ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.PLAIN;
  }
}
