package dev.pratique.internal.classic.jmespath;

import static java.util.Objects.requireNonNullElse;

import dev.pratique.Limits;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds nodes by precedence climbing. Like Kyverno, it lets commas between arguments and between
 * the keys of a multiselect be left out, and takes a multiselect list straight after a projection.
 */
final class Parser {
  // Tokens that bind less tightly end the right side of a projection.
  private static final int PROJECTION_STOP = 10;

  private final List<Token> tokens;
  private final Functions functions;
  private final Limits limits;
  private final boolean community;
  private final List<InvalidExpressionException> flaws = new ArrayList<>();
  private int position;
  private int depth;

  Parser(List<Token> tokens, Functions functions, Limits limits, boolean community) {
    this.community = community;
    this.tokens = tokens;
    this.functions = functions;
    this.limits = limits;
  }

  Node parse() {
    Node root = expression(0);
    if (peek() != TokenType.END) {
      throw error("Unexpected token at the end of the expression: " + peek().label);
    }
    return root;
  }

  List<InvalidExpressionException> flaws() {
    return List.copyOf(flaws);
  }

  private Node expression(int power) {
    checkDepth(++depth);
    Node left = prefix(take());
    while (power < infixPower()) {
      checkDepth(left.height);
      left = infix(take(), left);
    }
    checkDepth(left.height);
    depth--;
    return left;
  }

  private int infixPower() {
    return community && peek() == TokenType.STAR ? TokenType.PRODUCT.power : peek().power;
  }

  private Node prefix(Token token) {
    if (peek() == TokenType.VARIABLE
        && token.type() == TokenType.NAME
        && token.text().equals("let")) {
      return let();
    }
    return switch (token.type()) {
      case NAME -> accept(TokenType.LEFT_PARENTHESIS) ? call(token) : Paths.field(token.text());
      case QUOTED_NAME -> {
        if (peek() == TokenType.LEFT_PARENTHESIS) {
          throw error("Can't have quoted identifier as function Name.", token);
        }
        yield Literals.name(token, limits);
      }
      case STRING -> Literals.string(token);
      case JSON -> Literals.json(token, limits);
      case VARIABLE -> new CommunityNodes.Variable(token.text());
      case SUM -> CommunityNodes.signed(token.text(), expression(TokenType.PRODUCT.power));
      case CURRENT -> Paths.CURRENT;
      case STAR -> new Projection.OfValues(Paths.CURRENT, projected(TokenType.STAR));
      case FILTER, FLATTEN -> infix(token, Paths.CURRENT);
      case LEFT_BRACE -> selectObject();
      case LEFT_BRACKET ->
          startsIndex() || (peek() == TokenType.STAR && peekSecond() == TokenType.RIGHT_BRACKET)
              ? infix(token, Paths.CURRENT)
              : selectList();
      case REFERENCE -> new Call.Reference(expression(0));
      case NOT -> new Operators.Not(expression(TokenType.NOT.power));
      case LEFT_PARENTHESIS -> {
        Node inner = expression(0);
        expect(TokenType.RIGHT_PARENTHESIS);
        yield inner;
      }
      case END -> throw error("Incomplete expression", token);
      default -> throw error("Invalid token: " + token.type().label, token);
    };
  }

  private Node infix(Token token, Node left) {
    TokenType type = token.type();
    if (community && type == TokenType.STAR) {
      return new CommunityNodes.Arithmetic("*", left, expression(TokenType.PRODUCT.power));
    }
    return switch (type) {
      case SUM, PRODUCT ->
          new CommunityNodes.Arithmetic(token.text(), left, expression(type.power));
      case DOT ->
          accept(TokenType.STAR)
              ? new Projection.OfValues(left, projected(TokenType.DOT))
              : Paths.then(left, afterDot(type.power));
      case PIPE -> new Operators.Pipe(left, expression(type.power));
      case OR -> new Operators.Or(left, expression(type.power));
      case AND -> new Operators.And(left, expression(type.power));
      case EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST ->
          new Operators.Comparison(type, left, expression(type.power));
      case FLATTEN -> Projection.flatten(left, projected(type));
      case FILTER -> {
        Node condition = expression(0);
        expect(TokenType.RIGHT_BRACKET);
        yield new Projection.Filter(left, condition, projected(type));
      }
      case LEFT_BRACKET -> {
        if (startsIndex()) {
          yield indexOrSlice(left);
        }
        expect(TokenType.STAR);
        expect(TokenType.RIGHT_BRACKET);
        yield new Projection.OfList(left, projected(TokenType.STAR));
      }
      default -> throw error("Unexpected token: " + type.label, token);
    };
  }

  private Node projected(TokenType projection) {
    if (peek().power < PROJECTION_STOP) {
      return Paths.CURRENT;
    }
    if (peek() == TokenType.LEFT_BRACKET || peek() == TokenType.FILTER) {
      return expression(projection.power);
    }
    if (accept(TokenType.DOT)) {
      return afterDot(projection.power);
    }
    throw error("Error");
  }

  private Node afterDot(int power) {
    if (accept(TokenType.LEFT_BRACKET)) {
      return selectList();
    }
    if (accept(TokenType.LEFT_BRACE)) {
      return selectObject();
    }
    if (peek() == TokenType.NAME || peek() == TokenType.QUOTED_NAME || peek() == TokenType.STAR) {
      return expression(power);
    }
    throw error("Expected identifier, lbracket, or lbrace");
  }

  private boolean startsIndex() {
    return peek() == TokenType.NUMBER || peek() == TokenType.COLON;
  }

  private Node indexOrSlice(Node left) {
    if (peek() == TokenType.NUMBER && peekSecond() != TokenType.COLON) {
      long index = number();
      expect(TokenType.RIGHT_BRACKET);
      return Paths.then(left, new Paths.Index(index));
    }
    @Nullable Long[] bounds = new Long[3];
    for (int part = 0; part < bounds.length && peek() != TokenType.RIGHT_BRACKET; ) {
      if (accept(TokenType.COLON)) {
        part++;
      } else if (peek() == TokenType.NUMBER) {
        bounds[part] = number();
      } else {
        throw error("Expected tColon or tNumber, received: " + peek().label);
      }
    }
    expect(TokenType.RIGHT_BRACKET);
    Node slice = new Paths.Slice(bounds[0], bounds[1], requireNonNullElse(bounds[2], 1L));
    Node rest = projected(TokenType.STAR);
    return community
        ? new CommunityNodes.Slice(left, slice, rest)
        : new Projection.OfList(Paths.then(left, slice), rest);
  }

  private long number() {
    Token token = take();
    try {
      return Long.parseLong(token.text());
    } catch (NumberFormatException e) {
      String cause = token.text().equals("-") ? "invalid syntax" : "value out of range";
      throw new InvalidExpressionException(
          "strconv.Atoi: parsing \"" + token.text() + "\": " + cause, token.offset());
    }
  }

  private Node selectList() {
    List<Node> parts = new ArrayList<>();
    parts.add(expression(0));
    while (!accept(TokenType.RIGHT_BRACKET)) {
      expect(TokenType.COMMA);
      parts.add(expression(0));
    }
    return new Multiselect.OfList(parts);
  }

  private Node selectObject() {
    List<Node> keys = new ArrayList<>();
    List<Node> values = new ArrayList<>();
    do {
      if (peek() != TokenType.NAME && peek() != TokenType.QUOTED_NAME) {
        throw error("Expected tQuotedIdentifier or tUnquotedIdentifier");
      }
      keys.add(Literals.key(take(), limits));
      expect(TokenType.COLON);
      values.add(expression(0));
    } while (accept(TokenType.COMMA) || !accept(TokenType.RIGHT_BRACE));
    return new Multiselect.OfObject(keys, values);
  }

  private Node call(Token name) {
    List<Node> arguments = new ArrayList<>();
    while (!accept(TokenType.RIGHT_PARENTHESIS)) {
      arguments.add(expression(0));
      accept(TokenType.COMMA);
    }
    Node extension = community ? CommunityFunctions.call(name.text(), arguments) : null;
    return extension != null ? extension : functions.call(name, arguments, flaws::add);
  }

  private Node let() {
    List<String> names = new ArrayList<>();
    List<Node> values = new ArrayList<>();
    do {
      names.add(tokens.get(position).text());
      expect(TokenType.VARIABLE);
      // A lone equals sign means nothing anywhere else.
      expect(TokenType.UNKNOWN);
      values.add(expression(0));
    } while (accept(TokenType.COMMA));
    if (peek() != TokenType.NAME || !take().text().equals("in")) {
      throw error("Expected in");
    }
    return new CommunityNodes.Let(names, values, expression(0));
  }

  private TokenType peek() {
    return tokens.get(position).type();
  }

  private TokenType peekSecond() {
    return tokens.get(Math.min(position + 1, tokens.size() - 1)).type();
  }

  private Token take() {
    Token token = tokens.get(position);
    position = Math.min(position + 1, tokens.size() - 1);
    return token;
  }

  private boolean accept(TokenType type) {
    boolean found = peek() == type;
    position += found ? 1 : 0;
    return found;
  }

  private void expect(TokenType type) {
    if (!accept(type)) {
      throw error("Expected " + type.label + ", received: " + peek().label);
    }
  }

  private void checkDepth(int levels) {
    if (levels > limits.depth()) {
      throw new InvalidExpressionException(
          "the expression nests deeper than " + limits.depth() + " levels (limit: depth)",
          tokens.get(position).offset());
    }
  }

  private InvalidExpressionException error(String message) {
    return error(message, tokens.get(position));
  }

  private static InvalidExpressionException error(String message, Token token) {
    return InvalidExpressionException.syntax(message, token.offset());
  }
}
