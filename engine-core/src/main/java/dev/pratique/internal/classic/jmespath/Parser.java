package dev.pratique.internal.classic.jmespath;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a syntax tree by precedence climbing. Like Kyverno, it lets commas between arguments and
 * between the keys of a multiselect be left out, and takes a multiselect list straight after a
 * projection.
 *
 * <p>Whatever walks the tree does so by recursion, so its height is limited. A run of {@code ||},
 * of {@code &&} or of keys is a single level, however long it is. Each stage of a pipe counts, as
 * does each other step of a path, since it may wrap the value before it.
 */
final class Parser {
  // Tokens that bind less tightly end the right side of a projection.
  private static final int PROJECTION_STOP = 10;
  private static final JmesPath CURRENT = new JmesPath.Current();

  private final List<Token> tokens;
  private final Limits limits;
  private final boolean community;
  private int position;
  private int depth;
  // The height of the tallest tree so far within the expression that is being parsed.
  private int height;

  Parser(List<Token> tokens, Limits limits, boolean community) {
    this.tokens = tokens;
    this.limits = limits;
    this.community = community;
  }

  JmesPath parse() {
    JmesPath root = expression(0);
    if (peek() != TokenType.END) {
      throw error("Unexpected token at the end of the expression: " + peek().label);
    }
    return root;
  }

  private JmesPath expression(int power) {
    checkDepth(++depth);
    int heightOfSiblings = height;
    height = 0;
    JmesPath left = prefix(take());
    checkDepth(++height);
    while (power < infixPower()) {
      left = startsStep() ? path(left, power) : infix(take(), left);
      checkDepth(++height);
    }
    height = Math.max(height, heightOfSiblings);
    depth--;
    return left;
  }

  private int infixPower() {
    return community && peek() == TokenType.STAR ? TokenType.PRODUCT.power : peek().power;
  }

  private JmesPath prefix(Token token) {
    if (peek() == TokenType.VARIABLE
        && token.type() == TokenType.NAME
        && token.text().equals("let")) {
      return let();
    }
    return switch (token.type()) {
      case NAME ->
          accept(TokenType.LEFT_PARENTHESIS) ? call(token) : new JmesPath.Key(token.text());
      case QUOTED_NAME -> {
        if (peek() == TokenType.LEFT_PARENTHESIS) {
          throw error("Can't have quoted identifier as function Name.", token);
        }
        String name = unescaped(token);
        yield token.hasHoles()
            ? new JmesPath.ComputedKey(filled(name, token))
            : new JmesPath.Key(name);
      }
      case STRING -> text(token.text(), token);
      case JSON ->
          token.hasHoles()
              ? new JmesPath.FilledJson(filled(token.text(), token))
              : new JmesPath.Literal(json(token.text(), token));
      case VARIABLE -> new JmesPath.Variable(token.text());
      case SUM ->
          new JmesPath.Arithmetic(
              token.text(),
              new JmesPath.Literal(Json.number(0)),
              expression(TokenType.PRODUCT.power));
      case CURRENT -> CURRENT;
      case STAR -> new JmesPath.ValueProjection(CURRENT, projected(TokenType.STAR));
      case FILTER, FLATTEN -> infix(token, CURRENT);
      case LEFT_BRACE -> selectObject();
      case LEFT_BRACKET -> {
        if (isIndexAt(0)) {
          yield index();
        }
        yield startsSlice() || (peek() == TokenType.STAR && peek(1) == TokenType.RIGHT_BRACKET)
            ? infix(token, CURRENT)
            : selectList();
      }
      case REFERENCE -> new JmesPath.Reference(expression(0));
      case NOT -> new JmesPath.Not(expression(TokenType.NOT.power));
      case LEFT_PARENTHESIS -> {
        JmesPath inner = expression(0);
        expect(TokenType.RIGHT_PARENTHESIS);
        yield inner;
      }
      case END -> throw error("Incomplete expression", token);
      default -> throw error("Invalid token: " + token.type().label, token);
    };
  }

  private JmesPath infix(Token token, JmesPath left) {
    TokenType type = token.type();
    if (community && type == TokenType.STAR) {
      return new JmesPath.Arithmetic("*", left, expression(TokenType.PRODUCT.power));
    }
    return switch (type) {
      case SUM, PRODUCT -> new JmesPath.Arithmetic(token.text(), left, expression(type.power));
      case DOT -> {
        expect(TokenType.STAR);
        yield new JmesPath.ValueProjection(left, projected(TokenType.DOT));
      }
      case PIPE -> new JmesPath.Pipe(operands(left, type));
      case OR -> new JmesPath.Or(operands(left, type));
      case AND -> new JmesPath.And(operands(left, type));
      case EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST ->
          new JmesPath.Comparison(
              JmesPath.Relation.valueOf(type.name()), left, expression(type.power));
      case FLATTEN -> new JmesPath.FlattenProjection(left, projected(type));
      case FILTER -> {
        JmesPath condition = expression(0);
        expect(TokenType.RIGHT_BRACKET);
        yield new JmesPath.FilterProjection(left, condition, projected(type));
      }
      case LEFT_BRACKET -> {
        if (startsSlice()) {
          yield slice(left);
        }
        expect(TokenType.STAR);
        expect(TokenType.RIGHT_BRACKET);
        yield new JmesPath.ListProjection(left, projected(TokenType.STAR));
      }
      default -> throw error("Unexpected token: " + type.label, token);
    };
  }

  private List<JmesPath> operands(JmesPath first, TokenType operator) {
    List<JmesPath> operands = new ArrayList<>();
    operands.add(first);
    do {
      operands.add(expression(operator.power));
      if (operator == TokenType.PIPE) {
        checkDepth(++height);
      }
    } while (accept(operator));
    return List.copyOf(operands);
  }

  private boolean startsStep() {
    return peek() == TokenType.DOT
        ? peek(1) != TokenType.STAR
        : peek() == TokenType.LEFT_BRACKET && isIndexAt(1);
  }

  private JmesPath path(JmesPath first, int power) {
    List<JmesPath> steps = new ArrayList<>();
    addSteps(first, steps);
    while (power < infixPower() && startsStep()) {
      JmesPath step = take().type() == TokenType.DOT ? afterDot(TokenType.DOT.power) : index();
      if (!(step instanceof JmesPath.Key)) {
        checkDepth(++height);
      }
      addSteps(step, steps);
    }
    return steps.size() == 1 ? steps.get(0) : new JmesPath.Path(List.copyOf(steps));
  }

  private static void addSteps(JmesPath part, List<JmesPath> steps) {
    if (part instanceof JmesPath.Path path) {
      steps.addAll(path.steps());
    } else if (!(part instanceof JmesPath.Current)) {
      steps.add(part);
    }
  }

  private JmesPath projected(TokenType projection) {
    if (peek().power < PROJECTION_STOP) {
      return CURRENT;
    }
    if (peek() == TokenType.LEFT_BRACKET || peek() == TokenType.FILTER) {
      return expression(projection.power);
    }
    if (accept(TokenType.DOT)) {
      return afterDot(projection.power);
    }
    throw error("Error");
  }

  private JmesPath afterDot(int power) {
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

  private boolean isIndexAt(int ahead) {
    return peek(ahead) == TokenType.NUMBER && peek(ahead + 1) != TokenType.COLON;
  }

  private JmesPath index() {
    long index = number();
    expect(TokenType.RIGHT_BRACKET);
    return new JmesPath.Index(index);
  }

  private boolean startsSlice() {
    return peek() == TokenType.NUMBER || peek() == TokenType.COLON;
  }

  private JmesPath slice(JmesPath source) {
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
    return new JmesPath.SliceProjection(
        source, bounds[0], bounds[1], requireNonNullElse(bounds[2], 1L), projected(TokenType.STAR));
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

  private JmesPath selectList() {
    List<JmesPath> elements = new ArrayList<>();
    elements.add(expression(0));
    while (!accept(TokenType.RIGHT_BRACKET)) {
      expect(TokenType.COMMA);
      elements.add(expression(0));
    }
    return new JmesPath.SelectList(List.copyOf(elements));
  }

  private JmesPath selectObject() {
    List<JmesPath.SelectObject.Entry> entries = new ArrayList<>();
    do {
      if (peek() != TokenType.NAME && peek() != TokenType.QUOTED_NAME) {
        throw error("Expected tQuotedIdentifier or tUnquotedIdentifier");
      }
      Token name = take();
      JmesPath key = text(unescaped(name), name);
      expect(TokenType.COLON);
      entries.add(new JmesPath.SelectObject.Entry(key, expression(0)));
    } while (accept(TokenType.COMMA) || !accept(TokenType.RIGHT_BRACE));
    return new JmesPath.SelectObject(List.copyOf(entries));
  }

  private JmesPath call(Token name) {
    List<JmesPath> arguments = new ArrayList<>();
    while (!accept(TokenType.RIGHT_PARENTHESIS)) {
      arguments.add(expression(0));
      accept(TokenType.COMMA);
    }
    return new JmesPath.FunctionCall(name.text(), List.copyOf(arguments), name.offset());
  }

  private JmesPath let() {
    List<String> names = new ArrayList<>();
    List<JmesPath> values = new ArrayList<>();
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
    return new JmesPath.Let(List.copyOf(names), List.copyOf(values), expression(0));
  }

  private static JmesPath text(String text, Token token) {
    return token.hasHoles() ? filled(text, token) : new JmesPath.Literal(TextNode.valueOf(text));
  }

  private static JmesPath.FilledText filled(String text, Token token) {
    return new JmesPath.FilledText(
        Splitter.on(Expression.HOLE).splitToList(text), token.firstHole());
  }

  private String unescaped(Token token) {
    String text = token.text();
    return text.chars().anyMatch(c -> c == '\\' || c < ' ')
        ? json('"' + text + '"', token).textValue()
        : text;
  }

  private JsonNode json(String json, Token token) {
    try {
      return Literals.json(json, limits);
    } catch (ExpressionException e) {
      throw new InvalidExpressionException(e.getMessage(), token.offset());
    } catch (AbortException e) {
      throw InvalidExpressionException.pastLimit(e.getMessage(), token.offset());
    }
  }

  private TokenType peek() {
    return tokens.get(position).type();
  }

  private TokenType peek(int ahead) {
    return tokens.get(Math.min(position + ahead, tokens.size() - 1)).type();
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
      throw InvalidExpressionException.pastLimit(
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
