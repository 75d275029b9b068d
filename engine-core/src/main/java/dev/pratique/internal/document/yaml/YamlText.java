package dev.pratique.internal.document.yaml;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.internal.document.UnreadableException;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.JsonReader;
import dev.pratique.internal.value.json.JsonText;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and writes one value as YAML, of which JSON is a part. */
public final class YamlText {
  private YamlText() {}

  /**
   * Returns the value of the first document in a text; a null node if there is none.
   *
   * @throws EvaluationException if it cannot be read
   * @throws AbortException if it is past a limit
   */
  public static JsonNode parse(String text, Limits limits) {
    try {
      UnreadableException.allowance(limits).checkSize(text.length());
      JsonNode json = asJson(text, limits);
      return json != null ? json : new YamlReader(text, 0, Map.of(), limits).firstDocument();
    } catch (UnreadableException e) {
      String message = "line " + (e.line() + 1) + ": " + e.getMessage();
      throw e.isLimit() ? new AbortException(message) : new EvaluationException(message);
    }
  }

  /**
   * Returns the value of a text that is one JSON map or list, with the numbers that YAML gives it;
   * null for any other text. As in Kubernetes, JSON goes to the JSON parser, since YAML's refuses
   * long keys and some escapes.
   */
  public static @Nullable JsonNode asJson(String text, Limits limits) {
    if (!startsLikeJson(text)) {
      return null;
    }
    try (JsonParser parser = JsonText.parser(text)) {
      parser.nextToken();
      JsonNode value = jsonReader(parser, limits).read();
      return parser.nextToken() == null ? value : null;
    } catch (IOException notJson) {
      return null;
    }
  }

  /** Returns a reader for one JSON document, which throws {@link UnreadableException}. */
  public static JsonReader jsonReader(JsonParser parser, Limits limits) {
    return new JsonReader(parser, UnreadableException.allowance(limits), Scalars::plain);
  }

  public static boolean startsLikeJson(CharSequence text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > ' ') {
        return text.charAt(i) == '{' || text.charAt(i) == '[';
      }
    }
    return false;
  }

  /** Returns what a word means without quotes: a number, a boolean, null, or else the text. */
  public static JsonNode plainScalar(String text) {
    try {
      return Scalars.plain(text);
    } catch (UnreadableException e) {
      return TextNode.valueOf(text);
    }
  }

  /** Returns block YAML that Kubernetes reads back as the same value. */
  public static String write(JsonNode tree) {
    return write(tree, Set.of(), Set.of());
  }

  /** Writes the lists under some keys on one line, and the texts under others as blocks. */
  public static String write(JsonNode tree, Set<String> onOneLine, Set<String> asBlocks) {
    return YamlEmitter.write(tree, onOneLine, asBlocks);
  }
}
