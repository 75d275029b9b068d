package dev.pratique.offline.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Incubating;
import dev.pratique.internal.value.json.JsonText;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** JSON as Kyverno's command line prints it: keys in order, and numbers as Go writes them. */
@Incubating
public final class SortedJson {
  private SortedJson() {}

  /** Returns a value on one line. */
  public static String compact(JsonNode value) {
    return write(value, false);
  }

  /** Returns a value with a line for each field and element. */
  public static String indented(JsonNode value) {
    return write(value, true);
  }

  private static String write(JsonNode value, boolean indents) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = new JsonFactory().createGenerator(text)) {
      if (indents) {
        DefaultIndenter lines = new DefaultIndenter("  ", "\n");
        out.setPrettyPrinter(new GoIndentation().indentingWith(lines));
      }
      write(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(JsonNode value, JsonGenerator out) throws IOException {
    if (value.isContainerNode() && value.isEmpty()) {
      out.writeRawValue(value.isArray() ? "[]" : "{}");
    } else if (value.isObject()) {
      Map<String, JsonNode> sorted = new TreeMap<>();
      value.properties().forEach(field -> sorted.put(field.getKey(), field.getValue()));
      out.writeStartObject();
      for (Map.Entry<String, JsonNode> field : sorted.entrySet()) {
        out.writeFieldName(field.getKey());
        write(field.getValue(), out);
      }
      out.writeEndObject();
    } else if (value.isArray()) {
      out.writeStartArray();
      for (JsonNode element : value) {
        write(element, out);
      }
      out.writeEndArray();
    } else if (value.isFloatingPointNumber()) {
      out.writeRawValue(decimal(value.doubleValue()));
    } else {
      out.writeRawValue(JsonText.write(value));
    }
  }

  private static String decimal(double value) {
    if (!Double.isFinite(value)) {
      return "null";
    }
    BigDecimal exact = BigDecimal.valueOf(value).stripTrailingZeros();
    return Math.abs(value) < 1e21 && Math.abs(value) >= 1e-6
        ? exact.toPlainString()
        : exact.toString().toLowerCase(Locale.ROOT);
  }

  /** Jackson's own puts a space before the colon, and Jackson 2.15 has no setting for that. */
  private static final class GoIndentation extends DefaultPrettyPrinter {
    private static final long serialVersionUID = 1L;

    GoIndentation indentingWith(DefaultIndenter lines) {
      indentArraysWith(lines);
      indentObjectsWith(lines);
      return this;
    }

    @Override
    public void writeObjectFieldValueSeparator(JsonGenerator out) throws IOException {
      out.writeRaw(": ");
    }
  }
}
