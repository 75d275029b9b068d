package dev.pratique.internal.classic;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.json.JsonText;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Lays out the messages of a denial as Kyverno's YAML library does, since users' tools match on
 * that text.
 */
final class FoldedYaml {
  private static final int WIDTH = 80;
  private static final String INDENT = "    ";
  private static final Pattern READS_AS_ANOTHER_TYPE =
      Pattern.compile(
          "|~|null|Null|NULL|[yYnN]|yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF|true|True|TRUE|false|False|FALSE"
              + "|[-+]?(\\.[0-9]+|[0-9][0-9_]*(\\.[0-9_]*)?)([eE][-+]?[0-9]+)?|0x[0-9a-fA-F]+|\\d{4}-\\d\\d?-\\d\\d?");
  private static final Pattern NEEDS_QUOTES =
      Pattern.compile("^([#,\\[\\]{}&*!|>'\"%@` ]|[-?]( |$)|---|\\.\\.\\.)|:( |$)| #| $");
  private static final Pattern NEEDS_ESCAPES =
      Pattern.compile("[^\\n\\x20-\\x7E\\xA0-\\x{D7FF}\\x{E000}-\\x{FFFD}]| \\n");

  private final StringBuilder out = new StringBuilder();
  private int lineStart;

  private FoldedYaml() {}

  static String write(Map<String, Map<String, String>> messages) {
    FoldedYaml yaml = new FoldedYaml();
    sorted(messages)
        .forEach(
            (policy, rules) -> {
              yaml.key("", policy).breakLine();
              sorted(rules).forEach((rule, message) -> yaml.key("  ", rule).value(message));
            });
    return yaml.out.toString();
  }

  /**
   * Sorts as that library does: runs of digits by their value, so {@code rule-2} precedes {@code
   * rule-10}.
   */
  private static <V> Map<String, V> sorted(Map<String, V> map) {
    Function<String, String> padded =
        key ->
            Pattern.compile("\\d{1,18}")
                .matcher(key)
                .replaceAll(digits -> "0".repeat(18 - digits.group().length()) + digits.group());
    Map<String, V> sorted =
        new TreeMap<>(Comparator.comparing(padded).thenComparing(Comparator.naturalOrder()));
    sorted.putAll(map);
    return sorted;
  }

  private FoldedYaml key(String indent, String key) {
    out.append(indent).append(quoted(key)).append(':');
    return this;
  }

  private void value(String text) {
    out.append(' ');
    if (text.contains("\n") && !text.endsWith(" ") && !NEEDS_ESCAPES.matcher(text).find()) {
      block(text);
    } else {
      fold(quoted(text));
      breakLine();
    }
  }

  private static String quoted(String text) {
    if (text.contains("\n")
        || NEEDS_ESCAPES.matcher(text).find()
        || READS_AS_ANOTHER_TYPE.matcher(text).matches()) {
      return JsonText.write(TextNode.valueOf(text));
    }
    return NEEDS_QUOTES.matcher(text).find() ? "'" + text.replace("'", "''") + "'" : text;
  }

  /** Breaks at the first lone space past the width. */
  private void fold(String text) {
    int quotes = text.startsWith("'") || text.startsWith("\"") ? 1 : 0;
    for (int i = 0; i < text.length(); i++) {
      boolean loneSpace =
          text.charAt(i) == ' '
              && i > quotes
              && i < text.length() - 1 - quotes
              && text.charAt(i - 1) != ' '
              && text.charAt(i + 1) != ' ';
      if (loneSpace && out.length() - lineStart > WIDTH) {
        breakLine();
        out.append(INDENT);
      } else {
        out.append(text.charAt(i));
      }
    }
  }

  private void block(String text) {
    out.append('|')
        .append(text.startsWith(" ") || text.startsWith("\n") ? "2" : "")
        .append(
            !text.endsWith("\n") ? "-" : text.endsWith("\n\n") || text.length() == 1 ? "+" : "");
    breakLine();
    text.lines()
        .forEach(
            line -> {
              out.append(line.isEmpty() ? "" : INDENT).append(line);
              breakLine();
            });
  }

  private void breakLine() {
    out.append('\n');
    lineStart = out.length();
  }
}
