package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import dev.pratique.Limits;
import dev.pratique.internal.value.json.AuthoredText;
import java.util.BitSet;
import java.util.List;

/** The nodes for quoted tokens. A hole in one is filled with data, so it cannot end the quotes. */
final class Literals {
  private Literals() {}

  static Node string(Token token) {
    return text(token.text(), token);
  }

  static Node name(Token token, Limits limits) {
    String name = unescaped(token, limits);
    return token.hasHoles() ? new Paths.ComputedField(text(name, token)) : Paths.field(name);
  }

  /** Returns the key of a multiselect, as a node that gives text. */
  static Node key(Token token, Limits limits) {
    return text(unescaped(token, limits), token);
  }

  static Node json(Token token, Limits limits) {
    return token.hasHoles()
        ? new Filled(token.text(), token.firstHole(), true)
        : new Constant(AuthoredText.mark(parse(token.text(), token, limits)));
  }

  private static Node text(String text, Token token) {
    return token.hasHoles()
        ? new Filled(text, token.firstHole(), false)
        : new Constant(new AuthoredText(text));
  }

  private static String unescaped(Token token, Limits limits) {
    String text = token.text();
    return text.chars().anyMatch(c -> c == '\\' || c < ' ')
        ? parse('"' + text + '"', token, limits).textValue()
        : text;
  }

  private static JsonNode parse(String json, Token token, Limits limits) {
    try {
      return JsonSyntax.parse(json, limits);
    } catch (ExpressionException e) {
      throw new InvalidExpressionException(e.getMessage(), token.offset());
    }
  }

  private static final class Constant extends Node {
    private final JsonNode value;

    Constant(JsonNode value) {
      this.value = value;
    }

    @Override
    JsonNode evaluate(JsonNode current, Search search) {
      return value;
    }
  }

  private static final class Filled extends Node {
    private final List<String> pieces;
    private final int firstHole;
    private final boolean isJson;
    private final BitSet insideJsonString = new BitSet();

    Filled(String text, int firstHole, boolean isJson) {
      this.pieces = Splitter.on(Expression.HOLE).splitToList(text);
      this.firstHole = firstHole;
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
      return search.once(this, () -> fill(search));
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
          ? JsonSyntax.parse(text.toString(), search.budget().limits())
          : TextNode.valueOf(text.toString());
    }
  }
}
