package dev.pratique.convert.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.value.Amounts;
import dev.pratique.convert.internal.value.Items;
import dev.pratique.convert.internal.value.Texts;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.classic.model.TextPatternSyntax;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** {@code AnyIn} and its like, between values that are not null. A key may be a wildcard too. */
final class Membership {
  private static final int LONGEST_UNNAMED_LIST = 4;

  private final Operator operator;
  private final Draft draft;
  private final boolean isNegated;
  private final boolean isDeprecated;

  Membership(Operator operator, Draft draft) {
    this.operator = operator;
    this.draft = draft;
    this.isNegated =
        Set.of(Operator.ANY_NOT_IN, Operator.ALL_NOT_IN, Operator.NOT_IN).contains(operator);
    this.isDeprecated = operator == Operator.IN || operator == Operator.NOT_IN;
  }

  Cel holds(Value key, Value value) {
    if (key.type().is(Type.Sort.MAP) || value.type().is(Type.Sort.MAP)) {
      return Cel.FALSE;
    }
    if (value.type().is(Type.Sort.UNKNOWN)) {
      return holds(key, oneOrMany(value));
    }
    boolean mayBeList =
        key.type().is(Type.Sort.UNKNOWN)
            && key.cel().form() != Cel.Form.LOCAL
            && value.type().is(Type.Sort.LIST)
            && !isDeprecated;
    if (key.type().is(Type.Sort.LIST) || mayBeList) {
      return ofList((mayBeList ? oneOrMany(key) : key).items(draft.locals()), value);
    }
    if (value.type().is(Type.Sort.LIST)) {
      return signed(contained(key, value));
    }
    return value.type().is(Type.Sort.TEXT) ? inText(Texts.of(key), value) : Cel.FALSE;
  }

  /** A field of a custom resource may be one value or a list. */
  private static Value oneOrMany(Value field) {
    return Value.of(
        Literals.flattened(List.of(field.cel())),
        Type.listOf(Type.UNKNOWN),
        field.origin().asList());
  }

  private Cel signed(Cel test) {
    return isNegated ? test.not() : test;
  }

  private Cel ofList(Items keys, Value value) {
    Value candidates = value.type().is(Type.Sort.LIST) ? value : asList(value);
    Operands.note(
        keys.sample(),
        candidates.constant() != null ? candidates : candidates.items(draft.locals()).sample());
    if (isDeprecated) {
      return signed(
          keys.all(
              key ->
                  candidates
                      .items(draft.locals())
                      .exists(each -> Texts.of(key).eq(Texts.of(each)))));
    }
    Function<Value, Cel> test = key -> signed(contained(key, candidates));
    return operator == Operator.ALL_IN || operator == Operator.ALL_NOT_IN
        ? keys.all(test)
        : keys.exists(test);
  }

  /** Reads a text as the JSON list that it holds, or else as the only candidate. */
  private Value asList(Value value) {
    Cel text = Texts.of(value);
    if (text.isText() && TextPatternSyntax.isRange(text.textValue())) {
      throw new UnconvertibleException(
          "a list is compared with a range", "compare each element with the two bounds by hand");
    }
    if (text.isText()) {
      return Value.of(
          jsonList(text.textValue()).orElseGet(() -> Json.array(List.of(text.textValue()))));
    }
    Value alone = Templates.list(List.of(value));
    return value.type().isWord()
        ? alone
        : Value.of(
            Logic.select(holdsList(value), parsed(value), Literals.dynamic(alone.cel())),
            Type.listOf(Type.TEXT));
  }

  private Optional<JsonNode> jsonList(String text) {
    return Optional.ofNullable(
        text.strip().startsWith("[") ? YamlText.asJson(text, draft.limits()) : null);
  }

  private static Cel holdsList(Value text) {
    text.origin().note("[\"same\", \"other\"]");
    return text.cel().method("trim").method("startsWith", Cel.of("["));
  }

  private static Cel parsed(Value text) {
    return Cel.call("json.unmarshal", text.cel());
  }

  private Cel inText(Cel key, Value value) {
    Cel text = value.cel();
    if (text.isText() && TextPatternSyntax.isRange(text.textValue())) {
      TextPatternSyntax.Range range =
          (TextPatternSyntax.Range) TextPatternSyntax.Term.parse(text.textValue());
      Cel inside =
          Amounts.quantities(key, ">=", Cel.of(range.low()))
              .and(Amounts.quantities(key, "<=", Cel.of(range.high())));
      return isDeprecated ? Cel.FALSE : signed(Amounts.isQuantity(key).and(inside));
    }
    Cel fits = Wildcards.matches(key, value);
    // A text that is a number or a boolean in JSON has nothing that is not in it.
    Cel isWord =
        text.isText()
            ? Cel.of(!text.textValue().matches("true|false|-?(0|[1-9][0-9]*)([.][0-9]+)?"))
            : text.method("matches", Cel.of("^(true|false|-?(0|[1-9][0-9]*)([.][0-9]+)?)$")).not();
    Cel inWord = !isNegated ? fits : isDeprecated ? Cel.FALSE : fits.not().and(isWord);
    if (text.isText()) {
      return jsonList(text.textValue())
          .map(list -> signed(key.in(Literals.of(list))))
          .orElse(inWord);
    }
    return value.type().isWord()
        ? inWord
        : holdsList(value).choose(signed(key.in(parsed(value))), inWord);
  }

  private Cel contained(Value key, Value list) {
    Cel text = Texts.of(key);
    boolean mayBePattern =
        !key.type().isWord() && key.type().is(Type.Sort.TEXT, Type.Sort.UNKNOWN, Type.Sort.SCALAR);
    JsonNode known = list.constant();
    if (known == null) {
      Items candidates = list.items(draft.locals());
      Operands.note(key, candidates.sample());
      return candidates.exists(
          each ->
              Wildcards.matches(text, each)
                  .or(mayBePattern ? Wildcards.matches(Texts.of(each), key) : Cel.FALSE));
    }
    List<String> candidates = new ArrayList<>();
    for (JsonNode each : known) {
      candidates.add(
          each.isFloatingPointNumber() ? GoNumbers.json(each.doubleValue()) : GoText.value(each));
    }
    String subject =
        key.detail() instanceof Value.At at ? Locals.elementOf(at.place().name()) : "item";
    UnaryOperator<Cel> naming =
        words ->
            words.parts().size() <= LONGEST_UNNAMED_LIST
                ? words
                : draft
                    .variables()
                    .named((isNegated ? "allowed" : "listed") + plural(subject), words);
    Cel listed = Wildcards.matchesAny(text, candidates, naming);
    if (!mayBePattern) {
      return listed;
    }
    Cel fitting =
        text.isText()
            ? Cel.of(candidates.stream().anyMatch(each -> Wildcard.matches(text.textValue(), each)))
            : candidates.size() == 1
                ? Wildcards.matches(Cel.of(candidates.get(0)), key)
                : draft
                    .locals()
                    .exists(
                        naming.apply(Literals.texts(candidates)),
                        "listed",
                        each -> Wildcards.matches(each, key));
    return listed.or(fitting);
  }

  private static String plural(String noun) {
    String word = noun.equals("item") || noun.length() == 1 ? "value" : noun;
    return word.substring(0, 1).toUpperCase(Locale.ROOT)
        + word.substring(1).replaceAll("(?<![aeiou])y$", "ie")
        + "s";
  }
}
