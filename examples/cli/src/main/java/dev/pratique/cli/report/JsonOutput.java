package dev.pratique.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes JSON without an {@code ObjectMapper}, which takes longer to start than a small run. */
public final class JsonOutput {
  private final StringBuilder out = new StringBuilder(512);
  private final boolean sorts;
  private final boolean indents;

  private JsonOutput(boolean sorts, boolean indents) {
    this.sorts = sorts;
    this.indents = indents;
  }

  public static String compact(JsonNode value) {
    return new JsonOutput(false, false).value(value, 0).toString();
  }

  /** Returns JSON with sorted keys, as {@code kyverno jp} prints it. */
  public static String sorted(JsonNode value, boolean indents) {
    return new JsonOutput(true, indents).value(value, 0).toString();
  }

  private StringBuilder value(JsonNode value, int depth) {
    return switch (value.getNodeType()) {
      case OBJECT -> object(value, depth);
      case ARRAY -> array(value, depth);
      case NUMBER ->
          out.append(value.isIntegralNumber() ? value.asText() : decimal(value.doubleValue()));
      case BOOLEAN -> out.append(value.booleanValue());
      case NULL, MISSING -> out.append("null");
      default -> text(value.asText());
    };
  }

  private StringBuilder object(JsonNode object, int depth) {
    Collection<Map.Entry<String, JsonNode>> fields = object.properties();
    if (sorts) {
      List<Map.Entry<String, JsonNode>> sorted = new ArrayList<>(fields);
      sorted.sort(Map.Entry.comparingByKey());
      fields = sorted;
    }
    char before = '{';
    for (Map.Entry<String, JsonNode> field : fields) {
      out.append(before);
      lineBreak(depth + 1);
      text(field.getKey()).append(indents ? ": " : ":");
      value(field.getValue(), depth + 1);
      before = ',';
    }
    return object.isEmpty() ? out.append("{}") : lineBreak(depth).append('}');
  }

  private StringBuilder array(JsonNode array, int depth) {
    for (int i = 0; i < array.size(); i++) {
      out.append(i == 0 ? '[' : ',');
      lineBreak(depth + 1);
      value(array.get(i), depth + 1);
    }
    return array.isEmpty() ? out.append("[]") : lineBreak(depth).append(']');
  }

  private StringBuilder lineBreak(int depth) {
    return indents ? out.append('\n').append("  ".repeat(depth)) : out;
  }

  private StringBuilder text(String text) {
    out.append('"');
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c == '"' || c == '\\') {
        int named = "\"\\\n\t\r".indexOf(c);
        out.append(text, start, i).append('\\');
        out.append(
            named >= 0
                ? "\"\\ntr".substring(named, named + 1)
                : "u" + HexFormat.of().toHexDigits(c));
        start = i + 1;
      }
    }
    return out.append(text.substring(start)).append('"');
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
}
