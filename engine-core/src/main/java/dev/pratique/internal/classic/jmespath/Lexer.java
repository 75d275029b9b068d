package dev.pratique.internal.classic.jmespath;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Cuts an expression into tokens. */
final class Lexer {
  private final String text;
  private final boolean community;
  private int position;
  private int holes;

  private Lexer(String text, boolean community) {
    this.text = text;
    this.community = community;
  }

  static List<Token> tokens(String text, boolean community) {
    Lexer lexer = new Lexer(text, community);
    List<Token> tokens = new ArrayList<>();
    Token token;
    do {
      token = lexer.next();
      tokens.add(token);
    } while (token.type() != TokenType.END);
    return tokens;
  }

  private Token next() {
    while (position < text.length() && " \t\r\n".indexOf(text.charAt(position)) >= 0) {
      position++;
    }
    int start = position;
    if (start == text.length()) {
      return new Token(TokenType.END, "", start, 0);
    }
    char c = text.charAt(position++);
    Token extension = community ? communityToken(c, start) : null;
    if (extension != null) {
      return extension;
    }
    if (isDigit(c) || c == '-') {
      while (position < text.length() && isDigit(text.charAt(position))) {
        position++;
      }
      return new Token(TokenType.NUMBER, text.substring(start, position), start, 0);
    }
    if (isLetter(c)) {
      skipWord();
      return new Token(TokenType.NAME, text.substring(start, position), start, 0);
    }
    return switch (c) {
      case '\'' -> quoted(TokenType.STRING, c, start);
      case '"' -> quoted(TokenType.QUOTED_NAME, c, start);
      case '`' -> quoted(TokenType.JSON, c, start);
      default -> new Token(symbol(c, start), "", start, 0);
    };
  }

  private void skipWord() {
    while (position < text.length()
        && (isLetter(text.charAt(position)) || isDigit(text.charAt(position)))) {
      position++;
    }
  }

  private @Nullable Token communityToken(char c, int start) {
    if (c == '$') {
      skipWord();
      return new Token(TokenType.VARIABLE, text.substring(start + 1, position), start, 0);
    }
    boolean beforeDigit = position < text.length() && isDigit(text.charAt(position));
    return switch (c) {
      case '+' -> new Token(TokenType.SUM, "+", start, 0);
      case '-', '\u2212' -> beforeDigit ? null : new Token(TokenType.SUM, "-", start, 0);
      case '\u00d7' -> new Token(TokenType.PRODUCT, "*", start, 0);
      case '/', '\u00f7' -> new Token(TokenType.PRODUCT, accept('/') ? "//" : "/", start, 0);
      case '%' -> new Token(TokenType.PRODUCT, "%", start, 0);
      default -> null;
    };
  }

  private TokenType symbol(char c, int start) {
    return switch (c) {
      case '.' -> TokenType.DOT;
      case '*' -> TokenType.STAR;
      case ',' -> TokenType.COMMA;
      case ':' -> TokenType.COLON;
      case '@' -> TokenType.CURRENT;
      case '{' -> TokenType.LEFT_BRACE;
      case '}' -> TokenType.RIGHT_BRACE;
      case '(' -> TokenType.LEFT_PARENTHESIS;
      case ')' -> TokenType.RIGHT_PARENTHESIS;
      case ']' -> TokenType.RIGHT_BRACKET;
      case '[' ->
          accept('?') ? TokenType.FILTER : accept(']') ? TokenType.FLATTEN : TokenType.LEFT_BRACKET;
      case '|' -> accept('|') ? TokenType.OR : TokenType.PIPE;
      case '&' -> accept('&') ? TokenType.AND : TokenType.REFERENCE;
      case '<' -> accept('=') ? TokenType.AT_MOST : TokenType.LESS;
      case '>' -> accept('=') ? TokenType.AT_LEAST : TokenType.GREATER;
      case '!' -> accept('=') ? TokenType.NOT_EQUAL : TokenType.NOT;
      case '=' -> accept('=') ? TokenType.EQUAL : TokenType.UNKNOWN;
      default ->
          throw InvalidExpressionException.syntax(
              "Unknown char: '" + printable(text.codePointAt(start)) + "'", start);
    };
  }

  private Token quoted(TokenType type, char quote, int start) {
    int firstHole = holes;
    StringBuilder content = new StringBuilder();
    while (position < text.length()) {
      char c = text.charAt(position++);
      if (c == quote) {
        return new Token(type, content.toString(), start, firstHole);
      }
      if (c == '\\' && accept(quote)) {
        content.append(quote == '"' ? "\\\"" : String.valueOf(quote));
      } else if (c == '\\' && quote != '\'' && accept('\\')) {
        content.append("\\\\");
      } else {
        holes += c == Expression.HOLE ? 1 : 0;
        content.append(c);
      }
    }
    throw InvalidExpressionException.syntax("Unclosed delimiter: " + quote, start);
  }

  private boolean accept(char expected) {
    boolean found = position < text.length() && text.charAt(position) == expected;
    position += found ? 1 : 0;
    return found;
  }

  private static String printable(int c) {
    if (c == '\\') {
      return "\\\\";
    }
    if (c >= ' ' && c < 0x7f) {
      return Character.toString(c);
    }
    return String.format(
        Locale.ROOT, c < 0x80 ? "\\x%02x" : c < 0x10000 ? "\\u%04x" : "\\U%08x", c);
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  }
}
