package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.JsonText;
import java.util.BitSet;
import java.util.List;

/** The nodes for quoted tokens. A hole in one is filled with data, so it cannot end the quotes. */
final class Literals {
  private Literals() {}

  /** Parses JSON, a fault in which is one of the expression. */
  static JsonNode json(String text, Limits limits) {
    try {
      return JsonText.parse(text, limits);
    } catch (EvaluationException e) {
      throw new ExpressionException(e.getMessage());
    }
  }

  static final class Constant extends ExpressionNode {
    private final JsonNode value;

    Constant(JsonNode value) {
      this.value = value;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      return value;
    }
  }

  static final class Filled extends ExpressionNode {
    private final List<String> pieces;
    private final int firstHole;
    private final boolean isJson;
    private final BitSet insideJsonString = new BitSet();

    Filled(JmesPath.FilledText text, boolean isJson) {
      this.pieces = text.pieces();
      this.firstHole = text.firstHole();
      this.isJson = isJson;
      boolean inside = false;
      for (int i = 0; isJson && i < pieces.size(); i++) {
        String piece = pieces.get(i);
        for (int at = 0; at < piece.length(); at += piece.charAt(at) == '\\' ? 2 : 1) {
          inside ^= piece.charAt(at) == '"';
        }
        insideJsonString.set(i, inside);
      }
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      return search.once(firstHole, () -> fill(search));
    }

    private JsonNode fill(Search search) {
      StringBuilder text = new StringBuilder(pieces.get(0));
      for (int i = 1; i < pieces.size(); i++) {
        String hole = search.hole(firstHole + i - 1);
        search.budget().grow(hole.length());
        text.append(insideJsonString.get(i - 1) ? Values.escaped(hole) : hole)
            .append(pieces.get(i));
      }
      return isJson
          ? json(text.toString(), search.budget().limits())
          : TextNode.valueOf(text.toString());
    }
  }
}
