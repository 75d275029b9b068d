package dev.pratique.convert.internal.validate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.query.Templates;
import dev.pratique.convert.internal.value.Amounts;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Texts;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.classic.model.TextPatternSyntax;
import dev.pratique.internal.classic.variable.QuerySyntax;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.quantity.Quantity;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A text, number, boolean or null of a pattern. */
final class ScalarPattern {
  private static final String HOLE = "\uFFFF";

  private final JsonNode source;
  private final Scope scope;
  private final @Nullable Value variable;

  ScalarPattern(JsonNode written, Scope scope) {
    Value filled =
        written.isTextual() ? Templates.text(written.textValue(), scope) : Value.of(written);
    JsonNode known = filled.constant();
    this.scope = scope;
    if (known != null && !known.isContainerNode()) {
      this.source = known;
      this.variable = null;
      return;
    }
    // The value of a variable is read as a pattern, so it has to be one that holds no operator.
    QuerySyntax syntax = QuerySyntax.parse(written.textValue(), scope.draft().limits());
    Value only = Templates.variable(syntax.variables().get(0), scope);
    if (syntax.variables().size() > 1
        || !(only.type().isWord() || only.type().is(Type.Sort.INTEGER, Type.Sort.QUANTITY))) {
      throw new UnconvertibleException(
          "the value of a variable is read as a pattern, with any operators and wildcards in it",
          "compare with it in a `deny` condition");
    }
    this.source = TextNode.valueOf(String.join(HOLE, syntax.pieces()));
    this.variable = only;
  }

  /** Takes what a missing field gives; null if it counts as null. */
  Cel test(Place place, @Nullable Cel ifMissing, boolean mayEndInError) {
    List<JsonNode> operands = operands();
    operands.forEach(place.origin()::note);
    Cel ifNull = Cel.of(acceptsNull());
    Cel otherwise = ifMissing == null ? ifNull : ifMissing;
    if (place.isAbsent()) {
      return otherwise;
    }
    Function<Cel, Cel> on =
        read -> accepts(Value.of(Place.of(read, place.type(), place.origin(), place.name())));
    Cel ofNull = on.apply(Cel.NULL);
    boolean needsNoGuard =
        !place.isNullable()
            || ofNull.equals(ifNull)
            || (mayEndInError
                && ofNull.constant() == null
                && ifNull.equals(Cel.FALSE)
                && !place.type().isMixed());
    if (needsNoGuard
        && (place.isNullable() || otherwise.equals(Cel.FALSE))
        && !place.type().is(Type.Sort.LIST, Type.Sort.MAP)) {
      for (JsonNode fallback : fallbacks(place.type(), operands)) {
        if (accepts(Value.of(fallback)).equals(otherwise)) {
          return on.apply(place.orValue(Literals.of(fallback)));
        }
      }
    }
    if (otherwise.equals(ifNull)) {
      return Value.of(place).test(this::accepts, ifNull);
    }
    Cel ifThere =
        needsNoGuard
            ? on.apply(place.plain())
            : place.plain().eq(Cel.NULL).choose(ifNull, on.apply(place.plain()));
    return place.isThere().choose(ifThere, otherwise);
  }

  /** Returns values that could stand in for a missing field of a type. */
  private static List<JsonNode> fallbacks(Type type, List<JsonNode> operands) {
    return switch (type.sort()) {
      case BOOLEAN -> List.of(BooleanNode.FALSE, BooleanNode.TRUE);
      case INTEGER -> List.of(Json.number(0), Json.number(1));
      case QUANTITY -> List.of(TextNode.valueOf("0"));
      default ->
          Stream.concat(
                  Stream.of(""),
                  operands.stream().map(JsonNode::asText).filter(text -> !Wildcard.isPattern(text)))
              .<JsonNode>map(TextNode::valueOf)
              .toList();
    };
  }

  private List<JsonNode> operands() {
    if (!source.isTextual()) {
      return List.of(source);
    }
    return syntax().alternatives().stream()
        .flatMap(List::stream)
        .flatMap(
            term ->
                term instanceof TextPatternSyntax.Range range
                    ? Stream.of(range.low(), range.high())
                    : Stream.of(((TextPatternSyntax.Compare) term).operand()))
        .<JsonNode>map(text -> TextNode.valueOf(text.replace(HOLE, "same")))
        .toList();
  }

  private TextPatternSyntax syntax() {
    return TextPatternSyntax.parse(source.textValue());
  }

  /** Null counts as zero beside an amount, and matches no other text. */
  private boolean acceptsNull() {
    return source.isNull()
        || (source.isTextual()
            && terms(
                    (operator, operand) ->
                        isAmount(Cel.of(operand))
                            ? compare(Value.of("0"), operator, operand)
                            : Cel.FALSE)
                .equals(Cel.TRUE));
  }

  private static boolean isAmount(Cel text) {
    return Amounts.isQuantity(text).or(Amounts.isDuration(text)).equals(Cel.TRUE);
  }

  private Cel accepts(Value value) {
    if (value.type().is(Type.Sort.LIST, Type.Sort.MAP)) {
      return value.type().is(Type.Sort.MAP)
          ? Cel.FALSE
          : value.items(scope.locals()).all(this::accepts);
    }
    if (source.isTextual()) {
      return terms((operator, operand) -> compare(value, operator, operand));
    }
    if (source.isBoolean()) {
      return value.type().is(Type.Sort.BOOLEAN, Type.Sort.UNKNOWN)
          ? value.cel().eq(Literals.of(source))
          : Cel.FALSE;
    }
    if (source.isNull()) {
      return Logic.or(
          Stream.of(Cel.of(""), Cel.of(0), Cel.FALSE).map(empty -> value.cel().eq(empty)).toList());
    }
    if (value.type().is(Type.Sort.INTEGER, Type.Sort.BOOLEAN)) {
      return value.type().is(Type.Sort.BOOLEAN)
          ? Cel.FALSE
          : Amounts.integer(value, "==", source.decimalValue());
    }
    return Texts.of(value).eq(Cel.of(source.asText()));
  }

  private Cel terms(BiFunction<String, String, Cel> compare) {
    List<Cel> alternatives = new ArrayList<>();
    for (List<TextPatternSyntax.Term> terms : syntax().alternatives()) {
      alternatives.add(Logic.and(terms.stream().map(term -> term(term, compare)).toList()));
    }
    return Logic.listed(Logic.or(alternatives));
  }

  private static Cel term(TextPatternSyntax.Term term, BiFunction<String, String, Cel> compare) {
    if (term instanceof TextPatternSyntax.Range range) {
      return range.inside()
          ? compare.apply(">=", range.low()).and(compare.apply("<=", range.high()))
          : compare.apply("<", range.low()).or(compare.apply(">", range.high()));
    }
    TextPatternSyntax.Compare single = (TextPatternSyntax.Compare) term;
    String operator =
        switch (single.sign()) {
          case AT_LEAST -> ">=";
          case AT_MOST -> "<=";
          case MORE -> ">";
          case LESS -> "<";
          case NOT -> "!=";
          case EQUAL -> "==";
        };
    return compare.apply(operator, single.operand());
  }

  /** Compares as durations if both sides are, or else as quantities, or else with a wildcard. */
  private Cel compare(Value value, String operator, String operand) {
    if (variable != null && operand.contains(HOLE)) {
      return compareWith(variable, value, operator, operand);
    }
    boolean isEquality = operator.endsWith("=") && !operator.matches("[<>]=");
    Cel text = Texts.of(value);
    Cel fits;
    if (value.type().is(Type.Sort.BOOLEAN)) {
      boolean fitsTrue = Wildcard.matches(operand, "true");
      fits =
          fitsTrue == Wildcard.matches(operand, "false")
              ? Cel.of(fitsTrue)
              : value.cel().eq(Cel.of(fitsTrue));
    } else {
      fits =
          value.type().is(Type.Sort.INTEGER, Type.Sort.QUANTITY) && operand.matches("\\?\\*")
              ? Cel.TRUE
              : Wildcards.matches(text, operand);
    }
    Cel asText = !isEquality ? Cel.FALSE : operator.equals("==") ? fits : fits.not();
    Cel bound = Cel.of(operand);
    Quantity quantity = Quantity.parse(operand);
    if (value.type().is(Type.Sort.BOOLEAN) || !isAmount(bound)) {
      return asText;
    }
    if (quantity != null && value.type().is(Type.Sort.INTEGER)) {
      return Amounts.integer(value, operator, quantity.amount());
    }
    if (quantity != null && value.type().is(Type.Sort.QUANTITY)) {
      return Amounts.quantities(text, operator, bound);
    }
    // What equals the operand as a text is an amount itself.
    Cel otherwise = Cel.of(operator.equals("!="));
    Cel asQuantity =
        quantity == null
            ? otherwise
            : Amounts.isQuantity(text).choose(Amounts.quantities(text, operator, bound), otherwise);
    Cel isDuration =
        Amounts.isDuration(text).or(quantity == null ? text.eq(Cel.of("0")) : Cel.FALSE);
    return GoDuration.parse(operand) == null
        ? asQuantity
        : isDuration.choose(Amounts.durations(text, operator, bound), asQuantity);
  }

  private static Cel compareWith(Value variable, Value value, String operator, String operand) {
    variable.origin().note("same");
    Cel text = Texts.of(value);
    Cel other = Texts.of(variable).failing();
    if (operand.equals(HOLE) && !variable.type().isWord()) {
      return Amounts.quantities(text, operator, other);
    }
    String core = CharMatcher.is('*').trimFrom(operand);
    if (Wildcard.isPattern(core) || !operator.matches("[=!]=")) {
      throw new UnconvertibleException(
          "a variable between wildcards or after an operator is not converted",
          "compare with it in a `deny` condition");
    }
    Cel wanted =
        Templates.joined(Splitter.on(HOLE).splitToList(core), List.of(Value.of(other, Type.WORD)))
            .cel();
    Cel fits =
        core.equals(operand)
            ? text.eq(wanted)
            : text.method(
                !operand.startsWith("*")
                    ? "startsWith"
                    : operand.endsWith("*") ? "contains" : "endsWith",
                wanted);
    return operator.equals("==") ? fits : fits.not();
  }
}
