package dev.pratique.cel.internal.policy.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the YAML of a generation template, and finds the {@code (( expression ))} placeholders in
 * its scalars. The YAML is parsed first and only once, so no result can add structure to it.
 */
final class TemplateReader {
  private static final String OPEN = "((";

  private final Field value;
  private final String label;
  private final List<CelText> placeholders = new ArrayList<>();
  private int searchedUpTo;

  private TemplateReader(Field value, String label) {
    this.value = value;
    this.label = label;
  }

  static Generation read(Field template, String label) {
    Field value = template.get("value");
    boolean interpolates = template.get("interpolate").text().equals("cel");
    TemplateReader reader = new TemplateReader(value, label);
    List<Manifest> parsed = new ArrayList<>();
    List<Diagnostic> problems = new ArrayList<>();
    Manifests.text("template", value.text()).read(Limits.defaults(), parsed::add, problems::add);
    problems.removeIf(problem -> !problem.isError());
    problems.forEach(reader::report);
    List<TemplateNode> documents = new ArrayList<>();
    for (Manifest each : parsed) {
      TemplateNode document =
          interpolates ? reader.node(each.tree()) : new TemplateNode.Fixed(each.tree());
      if (!each.tree().isObject() && !(document instanceof TemplateNode.Placeholder)) {
        value.error(
            Code.WRONG_TYPE,
            "document " + (documents.size() + 1) + " of the template is no map",
            "write a resource");
      }
      documents.add(document);
    }
    if (documents.isEmpty() && problems.isEmpty()) {
      template.error(Code.MISSING_FIELD, "the template holds no resource", "write one in `value`");
    }
    return new Generation.ByTemplate(List.copyOf(documents), List.copyOf(reader.placeholders));
  }

  private void report(Diagnostic problem) {
    int offset = 0;
    for (int line = 1; line < problem.position().line(); line++) {
      offset = Math.max(offset, value.text().indexOf('\n', offset) + 1);
    }
    value.errorAt(
        Math.min(value.text().length(), offset + Math.max(0, problem.position().column() - 1)),
        Code.INVALID_YAML,
        "the template cannot be read: " + problem.message(),
        "a template is YAML before it is filled in, so quote a placeholder that holds `: ` or ` #`");
  }

  private TemplateNode node(JsonNode written) {
    if (written.isTextual()) {
      return scalar(written.textValue());
    }
    if (written.isArray()) {
      List<TemplateNode> elements = new ArrayList<>();
      written.forEach(element -> elements.add(node(element)));
      return isUnchanged(elements, written)
          ? new TemplateNode.Fixed(written)
          : new TemplateNode.Sequence(List.copyOf(elements));
    }
    Map<String, TemplateNode> fields = new LinkedHashMap<>();
    boolean keysAreUnchanged = true;
    for (Map.Entry<String, JsonNode> field : written.properties()) {
      String key = key(field.getKey());
      keysAreUnchanged &= key.equals(field.getKey());
      fields.put(key, node(field.getValue()));
    }
    return keysAreUnchanged && isUnchanged(fields.values(), written)
        ? new TemplateNode.Fixed(written)
        : new TemplateNode.Mapping(Collections.unmodifiableMap(fields));
  }

  private static boolean isUnchanged(Collection<TemplateNode> nodes, JsonNode container) {
    var written = container.elements();
    return nodes.stream()
        .allMatch(
            node ->
                node instanceof TemplateNode.Fixed fixed && fixed.value().equals(written.next()));
  }

  private String key(String written) {
    if (scalar(written) instanceof TemplateNode.Fixed fixed) {
      return fixed.value().asText();
    }
    value.errorAt(
        Math.max(0, value.text().indexOf(written)),
        Code.INVALID_EXPRESSION,
        "the key `" + written + "` holds a placeholder",
        "compute the whole map in one placeholder");
    return written;
  }

  private TemplateNode scalar(String text) {
    List<TemplateNode> parts = new ArrayList<>();
    StringBuilder fixed = new StringBuilder();
    int at = 0;
    for (int open = text.indexOf(OPEN); open >= 0; open = text.indexOf(OPEN, at)) {
      if (open > at && text.charAt(open - 1) == '\\') {
        fixed.append(text, at, open - 1).append(OPEN);
        at = open + OPEN.length();
        continue;
      }
      int close = closing(text, open + OPEN.length());
      String source = close < 0 ? "" : text.substring(open + OPEN.length(), close).strip();
      if (source.isEmpty()) {
        value.errorAt(
            locate(text.substring(open)),
            Code.INVALID_EXPRESSION,
            close < 0 ? "the placeholder is not closed" : "the placeholder is empty",
            "write `(( expression ))`, or `\\((` for the characters themselves");
        return new TemplateNode.Fixed(TextNode.valueOf(text));
      }
      flush(fixed.append(text, at, open), parts);
      CelText expression = new CelText(source, label, value, locate(source));
      placeholders.add(expression);
      parts.add(new TemplateNode.Placeholder(expression));
      at = close + 2;
    }
    fixed.append(text, at, text.length());
    if (parts.isEmpty()) {
      return new TemplateNode.Fixed(TextNode.valueOf(fixed.toString()));
    }
    flush(fixed, parts);
    return parts.size() == 1 ? parts.get(0) : new TemplateNode.Joined(List.copyOf(parts));
  }

  private static void flush(StringBuilder fixed, List<TemplateNode> parts) {
    if (!fixed.isEmpty()) {
      parts.add(new TemplateNode.Fixed(TextNode.valueOf(fixed.toString())));
      fixed.setLength(0);
    }
  }

  /** Returns where the {@code ))} that ends a placeholder starts, or -1. */
  private static int closing(String text, int from) {
    int depth = 0;
    char quote = 0;
    for (int at = from; at < text.length(); at++) {
      char c = text.charAt(at);
      if (quote != 0) {
        at += c == '\\' ? 1 : 0;
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == '(') {
        depth++;
      } else if (c == ')' && depth-- == 0) {
        return text.startsWith("))", at) ? at : -1;
      }
    }
    return -1;
  }

  /**
   * Returns where a piece of a scalar is in the template. One that YAML has folded or unescaped is
   * placed at the piece before.
   */
  private int locate(String piece) {
    searchedUpTo = Math.max(searchedUpTo, value.text().indexOf(piece, searchedUpTo));
    return searchedUpTo;
  }
}
