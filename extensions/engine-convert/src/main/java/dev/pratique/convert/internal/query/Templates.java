package dev.pratique.convert.internal.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.value.Origin;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Texts;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Translates texts and trees with <code>{{ }}</code> variables. */
public final class Templates {
  private Templates() {}

  /** Translates a tree. A variable that stands alone keeps its type. */
  public static Value of(Field tree, Scope scope) {
    return UnconvertibleException.within(tree, () -> of(tree.json(), text -> text(text, scope)));
  }

  /** Translates a tree, given a translation of its texts and keys. */
  public static Value of(JsonNode tree, Function<String, Value> texts) {
    if (!tree.isContainerNode()) {
      return tree.isTextual() ? texts.apply(tree.textValue()) : Value.of(tree);
    }
    List<Value> values = new ArrayList<>();
    tree.forEach(child -> values.add(of(child, texts)));
    if (tree.isArray()) {
      return list(values);
    }
    Map<Cel, Value> entries = new LinkedHashMap<>();
    tree.fieldNames()
        .forEachRemaining(key -> entries.put(textOf(texts.apply(key)), values.get(entries.size())));
    return map(entries);
  }

  public static Value map(Map<Cel, Value> entries) {
    if (entries.keySet().stream().allMatch(Cel::isText)
        && entries.values().stream().allMatch(each -> each.constant() != null)) {
      ObjectNode known = Json.object();
      entries.forEach((key, value) -> known.set(key.textValue(), value.constant()));
      return Value.of(known);
    }
    return Value.of(
        Literals.map(
            List.copyOf(entries.keySet()),
            entries.values().stream().map(Templates::content).toList()),
        Type.MAP);
  }

  public static Value list(List<Value> elements) {
    if (elements.stream().allMatch(each -> each.constant() != null)) {
      ArrayNode known = Json.array();
      elements.forEach(each -> known.add(each.constant()));
      return Value.of(known);
    }
    Type first = elements.get(0).type();
    boolean areAlike = elements.stream().allMatch(each -> each.type().sort() == first.sort());
    boolean areWords = elements.stream().allMatch(each -> each.type().isWord());
    Type type =
        !areAlike ? Type.UNKNOWN : first.is(Type.Sort.TEXT) && !areWords ? Type.TEXT : first;
    Origin origin = elements.stream().map(Value::origin).reduce(Origin.NONE, Origin::and);
    return Value.of(
        Literals.list(elements.stream().map(Templates::content).toList()),
        Type.listOf(type),
        origin.asList());
  }

  /** Returns a value as it is written into a resource. */
  public static Cel content(Value value) {
    // A map that is missing fails the rule either way, so a null one need not be told apart.
    return value.detail() instanceof Value.At at
            && at.place().optional() == null
            && at.place().guard().equals(Cel.TRUE)
        ? value.cel()
        : value.orNull();
  }

  public static Value text(String text, Scope scope) {
    if (text.matches("(?s).*(?<!\\\\)\\$\\([^ ]+\\).*")) {
      throw new UnconvertibleException(
          "a `$(...)` reference is not converted",
          "write the value out, or escape it as `\\$(...)`");
    }
    TemplateSyntax syntax =
        TemplateSyntax.parse(text.replace("\\$(", "$("), scope.draft().limits());
    if (syntax instanceof TemplateSyntax.Concatenation joined) {
      return joined(joined.pieces(), joined.variables(), scope);
    }
    return syntax instanceof TemplateSyntax.Variable variable
        ? variable(variable, scope)
        : Value.of(((TemplateSyntax.Literal) syntax).text());
  }

  public static Value variable(TemplateSyntax.Variable variable, Scope scope) {
    if (!variable.isCurrentPlace()) {
      return Queries.of(variable, scope, true);
    }
    Place here = scope.here();
    if (here == null) {
      throw new UnconvertibleException(
          "`{{@}}` is not converted in this place", "write the path out");
    }
    if (here.isAbsent()) {
      return Value.of(Cel.call("optional.none").method("value").failing(), here.type());
    }
    // A key of null is null, where a missing one is an error.
    Cel owner = here.optional() == null ? Cel.TRUE : requireNonNull(here.optional()).parts().get(0);
    Cel guard =
        owner.text().contains("?") ? owner.method("orValue", Cel.EMPTY_MAP).ne(Cel.NULL) : Cel.TRUE;
    return Value.of(
        new Place(
            here.plain().failing(), null, guard, here.type(), here.origin(), here.name(), true));
  }

  static Value joined(List<String> pieces, List<TemplateSyntax.Variable> variables, Scope scope) {
    return joined(pieces, variables.stream().map(each -> variable(each, scope)).toList());
  }

  /** Returns the text that has the values between its pieces. */
  public static Value joined(List<String> pieces, List<Value> values) {
    Cel text = Cel.of(pieces.get(0));
    for (int i = 0; i < values.size(); i++) {
      text = text.plus(textOf(values.get(i))).plus(Cel.of(pieces.get(i + 1)));
    }
    if (text.isText()) {
      return Value.of(text.textValue());
    }
    boolean isWord =
        pieces.stream().noneMatch(Wildcard::isPattern)
            && values.stream()
                .allMatch(each -> each.type().isWord() || each.type().is(Type.Sort.INTEGER));
    return Value.of(
        text,
        isWord ? Type.WORD : Type.TEXT,
        String.join("", pieces).isEmpty() ? values.get(0).origin() : Origin.NONE);
  }

  /** Returns a value as it reads inside a text. */
  public static Cel textOf(Value value) {
    if (value.constant() == null && value.type().is(Type.Sort.LIST, Type.Sort.MAP)) {
      return Cel.call("json.marshal", value.orNull());
    }
    return Logic.select(value.isSet(), Texts.of(value), Cel.of("null"));
  }

  /** Translates a message, in which a missing field reads as empty and a list is joined. */
  public static Cel message(String text, Scope scope) {
    TemplateSyntax syntax = TemplateSyntax.parse(text, scope.draft().limits());
    if (syntax instanceof TemplateSyntax.Literal literal) {
      return Cel.of(literal.text());
    }
    List<String> pieces =
        syntax instanceof TemplateSyntax.Concatenation joined ? joined.pieces() : List.of("", "");
    Cel message = Cel.of(pieces.get(0));
    for (int i = 1; i < pieces.size(); i++) {
      Value value = Queries.of(syntax.variables().get(i - 1), scope, false);
      message = message.plus(shown(value, scope)).plus(Cel.of(pieces.get(i)));
    }
    return message;
  }

  private static Cel shown(Value value, Scope scope) {
    if (value.constant() == null
        && value.type().is(Type.Sort.LIST)
        && !value.type().element().is(Type.Sort.LIST, Type.Sort.MAP)) {
      Cel texts =
          value
              .asPresent()
              .items(scope.locals())
              .map(each -> Value.of(Texts.of(each), Type.TEXT))
              .list();
      return Logic.select(value.isSet(), texts.method("join", Cel.of(", ")), Cel.of(""));
    }
    return value.detail() instanceof Value.At at && !value.type().is(Type.Sort.LIST, Type.Sort.MAP)
        ? Texts.of(Value.of(at.place().orValue(Cel.of("")), value.type()))
        : Logic.select(value.isSet(), textOf(value.asPresent()), Cel.of(""));
  }
}
