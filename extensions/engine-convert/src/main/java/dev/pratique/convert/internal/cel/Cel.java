package dev.pratique.convert.internal.cel;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A CEL expression. The factories fold constants, so a translation can be written for the general
 * case and still come out short. Immutable.
 *
 * @param mayFail whether it ends in an error for some valid request, as the rule did
 * @param constant its value, if it is a literal
 */
public record Cel(
    Form form, String text, List<Cel> parts, boolean mayFail, @Nullable JsonNode constant) {
  public static final Cel TRUE = Literals.of(BooleanNode.TRUE);
  public static final Cel FALSE = Literals.of(BooleanNode.FALSE);
  public static final Cel NULL = Literals.of(NullNode.getInstance());
  public static final Cel EMPTY_LIST = Literals.of(Json.array());
  public static final Cel EMPTY_MAP = Literals.of(Json.object());

  /** The syntax of a node. */
  public enum Form {
    ATOM,
    /** An expression that the policy's author wrote. */
    WRITTEN,
    /** The variable of a macro. */
    LOCAL,
    NOT,
    AND,
    OR,
    BINARY,
    CONDITIONAL,
    FIELD,
    INDEX,
    METHOD,
    /** Its parts are the range, the variables, and the bodies. */
    MACRO,
    FUNCTION,
    LIST,
    /** An element of a list that is left out if it has no value. */
    OPTIONAL_ELEMENT,
    /** A map, or an object if the text names a type. Its parts are keys and values in turn. */
    MAP
  }

  static Cel node(Form form, String text, List<Cel> parts) {
    return new Cel(form, text, List.copyOf(parts), parts.stream().anyMatch(Cel::mayFail), null);
  }

  public static Cel name(String name) {
    return node(Form.ATOM, name, List.of());
  }

  public static Cel written(String expression) {
    return node(Form.WRITTEN, expression.strip(), List.of()).failing();
  }

  public static Cel of(boolean value) {
    return value ? TRUE : FALSE;
  }

  public static Cel of(String text) {
    return Literals.of(TextNode.valueOf(text));
  }

  public static Cel of(long number) {
    return Literals.of(Json.number(number));
  }

  public static Cel call(String function, Cel... arguments) {
    return node(Form.FUNCTION, function, List.of(arguments));
  }

  public static Cel list(List<Cel> elements) {
    return elements.isEmpty() ? EMPTY_LIST : node(Form.LIST, "", elements);
  }

  /** Returns an object such as <code>JSONPatch{op: 'add'}</code>. */
  public static Cel object(String type, Map<String, Cel> fields) {
    List<Cel> parts = new ArrayList<>();
    fields.forEach((name, value) -> parts.addAll(List.of(name(name), value)));
    return node(Form.MAP, type, parts);
  }

  public Cel method(String name, Cel... arguments) {
    return node(Form.METHOD, name, Stream.concat(Stream.of(this), Stream.of(arguments)).toList());
  }

  /** Returns {@code this.name}, or {@code this['name']} where CEL needs that. */
  public Cel field(String name, boolean isOptional) {
    return Literals.isFieldName(name)
        ? node(Form.FIELD, (isOptional ? ".?" : ".") + name, List.of(this))
        : index(of(name), isOptional);
  }

  public Cel field(String name) {
    return field(name, false);
  }

  public Cel index(Cel key, boolean isOptional) {
    return node(Form.INDEX, isOptional ? "?" : "", List.of(this, key));
  }

  public Cel asOptionalElement() {
    return node(Form.OPTIONAL_ELEMENT, "?", List.of(this));
  }

  /** Returns the same expression, known to end in an error for some requests. */
  public Cel failing() {
    return constant == null ? new Cel(form, text, parts, true, null) : this;
  }

  public Cel eq(Cel other) {
    if (constant != null && other.constant != null) {
      return of(Json.equal(constant, other.constant));
    }
    return constant != null ? other.eq(this) : binary("==", other);
  }

  public Cel ne(Cel other) {
    return eq(other).not();
  }

  /** Compares numbers with one of {@code == != < <= > >=}. */
  public Cel compare(String operator, Cel other) {
    if (operator.equals("==") || operator.equals("!=")) {
      return operator.equals("==") ? eq(other) : ne(other);
    }
    if (constant != null && other.constant != null && constant.isNumber()) {
      return of(holds(operator, Double.compare(constant.asDouble(), other.constant.asDouble())));
    }
    return binary(operator, other);
  }

  /** Returns whether an operator holds for the result of a {@code compareTo}. */
  public static boolean holds(String operator, int order) {
    return order == 0
        ? operator.endsWith("=") && !operator.equals("!=")
        : operator.equals("!=") || operator.startsWith(order < 0 ? "<" : ">");
  }

  public Cel in(Cel list) {
    if (list.form == Form.LIST && (list.parts.size() < 2 || constant != null)) {
      return Logic.or(list.parts.stream().map(this::eq).toList());
    }
    return binary("in", list);
  }

  /** Adds numbers, or joins texts or lists. */
  public Cel plus(Cel other) {
    if (equals(EMPTY_LIST) || equals(of(""))) {
      return other;
    }
    if (other.equals(EMPTY_LIST) || other.equals(of(""))) {
      return this;
    }
    boolean isSum = form == Form.BINARY && text.equals("+");
    Cel last = isSum ? parts.get(1) : this;
    Cel joined = null;
    if (last.isText() && other.isText()) {
      joined = of(last.textValue() + other.textValue());
    } else if (last.form == Form.LIST && other.form == Form.LIST) {
      joined = list(Stream.concat(last.parts.stream(), other.parts.stream()).toList());
    }
    if (joined != null) {
      return isSum ? parts.get(0).binary("+", joined) : joined;
    }
    return other.form == Form.BINARY && other.text.equals("+")
        ? plus(other.parts.get(0)).plus(other.parts.get(1))
        : binary("+", other);
  }

  public Cel binary(String operator, Cel other) {
    return node(Form.BINARY, operator, List.of(this, other));
  }

  public Cel not() {
    return Logic.not(this);
  }

  public Cel and(Cel other) {
    return Logic.and(List.of(this, other));
  }

  public Cel or(Cel other) {
    return Logic.or(List.of(this, other));
  }

  /** Does what {@link #and} does, but an error on the left counts whatever the right gives. */
  public Cel andThen(Cel other) {
    return mayFail && !other.equals(TRUE) ? Logic.strictly(this, other, FALSE) : and(other);
  }

  /** Does what {@link #or} does, but an error on the left counts whatever the right gives. */
  public Cel orElse(Cel other) {
    return mayFail && !other.equals(FALSE) ? Logic.strictly(this, TRUE, other) : or(other);
  }

  /** Returns {@code this ? then : otherwise}. */
  public Cel choose(Cel then, Cel otherwise) {
    return Logic.choose(this, then, otherwise);
  }

  public boolean isText() {
    return constant != null && constant.isTextual();
  }

  /** Returns the text of a literal. */
  public String textValue() {
    return requireNonNull(constant).asText();
  }

  /** Returns whether this node or one below it passes a test. */
  public boolean contains(Predicate<Cel> test) {
    return test.test(this) || parts.stream().anyMatch(part -> part.contains(test));
  }

  /** Returns whether it reads no variable of a macro around it. */
  public boolean isClosed() {
    return isClosed(Set.of());
  }

  private boolean isClosed(Set<String> bound) {
    if (form == Form.LOCAL) {
      return bound.contains(text);
    }
    Set<String> inner = new HashSet<>(bound);
    if (form == Form.MACRO) {
      Locals.variablesOf(this).forEach(variable -> inner.add(variable.text));
    }
    return IntStream.range(0, parts.size())
        .allMatch(i -> parts.get(i).isClosed(i == 0 ? bound : inner));
  }

  /** Returns the same node with other parts. */
  public Cel with(List<Cel> others) {
    return others.equals(parts) ? this : new Cel(form, text, List.copyOf(others), mayFail, null);
  }

  @Override
  public String toString() {
    return Printer.print(this);
  }
}
