package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Map;

/** Writes block YAML that readers of YAML 1.1 and 1.2 both take for the same value. */
final class YamlWriter {
  private static final int LONGEST_SIMPLE_KEY = 160;

  private final StringBuilder out = new StringBuilder(1024);

  private YamlWriter() {}

  static String write(JsonNode tree) {
    YamlWriter writer = new YamlWriter();
    writer.value(tree, 0);
    return writer.out.toString();
  }

  /** Writes a value from the current column, to the end of its last line. */
  private void value(JsonNode value, int indent) {
    if (value.isEmpty()) {
      leaf(value, Math.max(2, indent));
      out.append('\n');
    } else if (value.isArray()) {
      for (int i = 0; i < value.size(); i++) {
        indent(i == 0 ? 0 : indent).append("- ");
        value(value.get(i), indent + 2);
      }
    } else {
      int margin = 0;
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        indent(margin);
        field(field.getKey(), field.getValue(), indent);
        margin = indent;
      }
    }
  }

  private void field(String key, JsonNode value, int indent) {
    if (key.length() > LONGEST_SIMPLE_KEY) {
      out.append("? ");
      line(key);
      out.append('\n');
      indent(indent);
    } else {
      line(key);
    }
    if (value.isEmpty()) {
      out.append(": ");
      value(value, indent + 2);
    } else {
      int inner = value.isArray() ? indent : indent + 2;
      out.append(":\n");
      indent(inner);
      value(value, inner);
    }
  }

  private void leaf(JsonNode value, int indent) {
    switch (value.getNodeType()) {
      case OBJECT -> out.append("{}");
      case ARRAY -> out.append("[]");
      case NULL, MISSING -> out.append("null");
      case BOOLEAN -> out.append(value.booleanValue());
      case NUMBER -> number(value);
      default -> text(value.asText(), indent);
    }
  }

  private void number(JsonNode value) {
    if (value.isIntegralNumber() || !Double.isFinite(value.doubleValue())) {
      out.append(value.asText());
    } else {
      out.append(BigDecimal.valueOf(value.doubleValue()).stripTrailingZeros().toPlainString());
    }
  }

  private void text(String text, int indent) {
    if (!fitsBlock(text)) {
      line(text);
      return;
    }
    out.append(text.endsWith("\n") ? "|" : "|-");
    text.lines()
        .forEach(
            line -> {
              out.append('\n');
              indent(line.isEmpty() ? 0 : indent).append(line);
            });
  }

  private void line(String text) {
    if (fitsPlain(text)) {
      out.append(text);
      return;
    }
    out.append('"');
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '"', '\\' -> out.append('\\').append(c);
        case '\n' -> out.append("\\n");
        case '\t' -> out.append("\\t");
        default -> {
          if (isSpecial(c)) {
            out.append("\\u").append(HexFormat.of().toHexDigits(c));
          } else {
            out.append(c);
          }
        }
      }
    }
    out.append('"');
  }

  private static boolean fitsBlock(String text) {
    return text.indexOf('\n') > 0
        && text.charAt(0) != ' '
        && !text.endsWith("\n\n")
        && !text.endsWith(" ")
        && !text.contains(" \n")
        && text.chars().noneMatch(c -> c != '\n' && isSpecial((char) c));
  }

  private static boolean fitsPlain(String text) {
    if (text.isEmpty() || text.endsWith(" ") || text.endsWith(":") || Scalars.changesType(text)) {
      return false;
    }
    // Other readers take many words that start with a digit for numbers, dates or times.
    boolean looksNumeric = Character.isDigit(text.charAt(0));
    boolean isText = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isSpecial(c)
          || (c == ' ' && i > 0 && (text.charAt(i - 1) == ':' || text.charAt(i + 1) == '#'))) {
        return false;
      }
      isText |= "ghijklmnpqrsuvwyGHIJKLMNPQRSUVWY/".indexOf(c) >= 0;
    }
    return looksNumeric ? isText : "-?:,[]{}#&*!|>'\"%@`<=+. ".indexOf(text.charAt(0)) < 0;
  }

  private static boolean isSpecial(char c) {
    return Character.isISOControl(c)
        || c == '\u2028'
        || c == '\u2029'
        || c == '\uFEFF'
        || c >= '\uFFFE';
  }

  private StringBuilder indent(int width) {
    for (int i = 0; i < width; i++) {
      out.append(' ');
    }
    return out;
  }
}
