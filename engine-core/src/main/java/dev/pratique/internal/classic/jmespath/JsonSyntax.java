package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;

/** Parses JSON, and words the first fault in it as Kyverno does. */
final class JsonSyntax {
  private final String text;
  private final int deepest;
  private int position;

  private JsonSyntax(String text, int deepest) {
    this.text = text;
    this.deepest = deepest;
  }

  static JsonNode parse(String text, Limits limits) {
    // Most literals in policies are one of these, and so need no JSON parser to be loaded.
    return switch (text) {
      case "true", "false" -> BooleanNode.valueOf(text.equals("true"));
      case "null" -> NullNode.getInstance();
      case "0", "1" -> Json.number(Integer.parseInt(text));
      case "[]" -> Json.array();
      case "{}" -> Json.object();
      default -> parseAnything(text, limits);
    };
  }

  private static JsonNode parseAnything(String text, Limits limits) {
    try {
      return JsonText.parse(text, limits);
    } catch (EvaluationException e) {
      JsonSyntax syntax = new JsonSyntax(text, limits.depth());
      syntax.value(0);
      syntax.skipSpace();
      syntax.require(syntax.position == text.length(), "after top-level value");
      throw new ExpressionException(e.getMessage());
    }
  }

  private void value(int depth) {
    skipSpace();
    require(depth <= deepest, "exceeded max depth");
    if (accept("{")) {
      members(depth, true, "}", "after object key:value pair");
    } else if (accept("[")) {
      members(depth, false, "]", "after array element");
    } else if (accept("\"")) {
      string();
    } else if (!word("true") && !word("false") && !word("null")) {
      number();
    }
  }

  private void members(int depth, boolean hasKeys, String closer, String afterMember) {
    skipSpace();
    if (accept(closer)) {
      return;
    }
    do {
      if (hasKeys) {
        skipSpace();
        require(accept("\""), "looking for beginning of object key string");
        string();
        skipSpace();
        require(accept(":"), "after object key");
      }
      value(depth + 1);
      skipSpace();
    } while (accept(","));
    require(accept(closer), afterMember);
  }

  private void string() {
    while (!accept("\"")) {
      if (!accept("\\")) {
        require(position < text.length() && text.charAt(position) >= ' ', "in string literal");
        position++;
      } else if (accept("u")) {
        for (int i = 0; i < 4; i++) {
          require(accept("0123456789abcdefABCDEF"), "in \\u hexadecimal character escape");
        }
      } else {
        require(accept("\"\\/bfnrt"), "in string escape code");
      }
    }
  }

  private boolean word(String word) {
    if (!accept(word.substring(0, 1))) {
      return false;
    }
    for (int i = 1; i < word.length(); i++) {
      String next = word.substring(i, i + 1);
      require(accept(next), "in literal " + word + " (expecting '" + next + "')");
    }
    return true;
  }

  private void number() {
    String place = accept("-") ? "in numeric literal" : "looking for beginning of value";
    require(accept("0") || skip("0123456789"), place);
    if (accept(".")) {
      require(skip("0123456789"), "after decimal point in numeric literal");
    }
    if (accept("eE")) {
      accept("+-");
      require(skip("0123456789"), "in exponent of numeric literal");
    }
  }

  private void skipSpace() {
    skip(" \t\r\n");
  }

  private boolean skip(String any) {
    int start = position;
    while (position < text.length() && any.indexOf(text.charAt(position)) >= 0) {
      position++;
    }
    return position > start;
  }

  private boolean accept(String any) {
    boolean found = position < text.length() && any.indexOf(text.charAt(position)) >= 0;
    position += found ? 1 : 0;
    return found;
  }

  private void require(boolean holds, String place) {
    if (holds) {
      return;
    }
    // A word or number that is cut short is reported as if a space followed it.
    boolean isWithinToken =
        !place.startsWith("looking")
            && !place.equals("in string literal")
            && (!place.startsWith("after") || place.endsWith("literal"));
    if (position >= text.length() && !isWithinToken) {
      throw new ExpressionException("unexpected end of JSON input");
    }
    char c = position < text.length() ? text.charAt(position) : ' ';
    String shown =
        c == '\''
            ? "\\'"
            : c < ' ' || c == '\\' ? Values.escaped(String.valueOf(c)) : String.valueOf(c);
    throw new ExpressionException("invalid character '" + shown + "' " + place);
  }
}
