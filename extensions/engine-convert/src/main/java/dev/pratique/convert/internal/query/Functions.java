package dev.pratique.convert.internal.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.value.Amounts;
import dev.pratique.convert.internal.value.Items;
import dev.pratique.convert.internal.value.Origin;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Texts;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Translates the functions of JMESPath. One that is given null fails, in CEL as it did before. */
final class Functions {
  private final Draft draft;

  Functions(Draft draft) {
    this.draft = draft;
  }

  Value call(String name, List<Value> arguments) {
    Value first = arguments.isEmpty() ? Value.NULL : arguments.get(0);
    Value second = arguments.size() < 2 ? Value.NULL : arguments.get(1);
    return switch (name + "/" + (name.equals("not_null") ? 0 : arguments.size())) {
      case "length/1" -> length(first);
      case "keys/1" -> keys(first);
      case "values/1" -> values(first);
      case "contains/2" -> bool(contains(first, second));
      case "starts_with/2" -> bool(textTest(first, "startsWith", second));
      case "ends_with/2" -> bool(textTest(first, "endsWith", second));
      case "regex_match/2" -> bool(asText(second).method("matches", text(first)));
      case "pattern_match/2" -> {
        Operands.note(first, second);
        yield bool(Wildcards.matches(asText(second), first));
      }
      case "to_upper/1" -> recased(first, "upperAscii");
      case "to_lower/1" -> recased(first, "lowerAscii");
      case "compare/2" ->
          Value.of(
              text(first)
                  .eq(text(second))
                  .choose(
                      Cel.of(0),
                      text(first).binary("<", text(second)).choose(Cel.of(-1), Cel.of(1))),
              Type.INTEGER);
      case "equal_fold/2" ->
          bool(recased(first, "lowerAscii").cel().eq(recased(second, "lowerAscii").cel()));
      case "replace_all/3" -> {
        Operands.note(first, second);
        yield Value.of(
            text(first).method("replace", text(second), text(arguments.get(2))),
            first.type().isWord() ? Type.WORD : Type.TEXT);
      }
      case "trim_prefix/2" ->
          Value.of(
              textTest(first, "startsWith", second)
                  .choose(
                      text(first).method("substring", text(second).method("size")), text(first)),
              Type.TEXT);
      case "split/2" -> {
        first.origin().note("a" + (second.cel().isText() ? second.cel().textValue() : "") + "b");
        yield Value.of(
            text(first).method("split", text(second)),
            Type.listOf(first.type().isWord() ? Type.WORD : Type.TEXT));
      }
      case "join/2" ->
          Value.of(
              second.orError().method("join", text(first)),
              second.type().element().isWord() ? Type.WORD : Type.TEXT);
      case "sort/1" ->
          Value.of(Literals.dynamic(first.orError().method("sort")), first.type(), first.origin());
      case "sum/1", "max/1", "min/1" -> aggregate(name, first);
      case "not_null/0" -> arguments.stream().reduce(Value.NULL, Functions::firstSet);
      case "to_array/1" -> toList(first);
      case "to_string/1" ->
          Value.of(
              Templates.textOf(first),
              first.type().isWord() ? Type.WORD : Type.TEXT,
              first.origin());
      case "to_number/1" -> toNumber(first);
      case "add/2" -> arithmetic(name, first, "+", second);
      case "subtract/2" -> arithmetic(name, first, "-", second);
      case "multiply/2" -> arithmetic(name, first, "*", second);
      case "base64_encode/1" ->
          Value.of(Cel.call("base64.encode", Cel.call("bytes", text(first))), Type.WORD);
      case "base64_decode/1" -> {
        first.origin().note("dGV4dA==");
        yield Value.of(
            Cel.call("string", Cel.call("base64.decode", text(first))).failing(), Type.TEXT);
      }
      case "parse_json/1" -> {
        first.origin().note("[\"same\"]");
        yield Value.of(Cel.call("json.unmarshal", text(first)).failing(), Type.UNKNOWN);
      }
      case "regex_replace_all/3", "regex_replace_all_literal/3" ->
          replaced(first, second, arguments.get(2), name.endsWith("literal"));
      case "x509_decode/1" ->
          throw new UnconvertibleException(
              "Kyverno's `x509.decode` lacks `Subject` and other fields of a certificate that `x509_decode` has",
              "use `x509.decode` by hand, and try it in Kyverno on the fields that you read");
      case "time_since/3" -> elapsed(first, second, arguments.get(2));
      case "sha256/1", "sha1/1", "md5/1" -> Value.of(Cel.call(name, text(first)), Type.WORD);
      default -> throw unsupported("the function `" + name + "` is not converted");
    };
  }

  private static UnconvertibleException unsupported(String reason) {
    return new UnconvertibleException(
        reason, "rewrite the expression by hand, and check it with `pratique compare`");
  }

  private static Value bool(Cel test) {
    return Value.of(test, Type.BOOLEAN);
  }

  private static Cel text(Value value) {
    return value.orError();
  }

  private static Cel asText(Value value) {
    return value.isSet().equals(Cel.TRUE) ? Texts.of(value) : Texts.of(value).failing();
  }

  private static Value length(Value value) {
    JsonNode known = value.constant();
    return known != null && known.isContainerNode()
        ? Value.of(Json.number(known.size()))
        : Value.of(value.orError().method("size"), Type.INTEGER);
  }

  private Value keys(Value map) {
    Cel keys = draft.locals().with("key", key -> Locals.macro(map.orError(), "map", key, key));
    return Value.of(Place.of(keys, Type.listOf(Type.WORD), map.origin().keys(), "keys"));
  }

  Value values(Value map) {
    Type type = map.type().field("");
    Origin origin = map.origin().field("example");
    Items keys = keys(map).items(draft.locals());
    return Value.of(
        keys.map(
            key ->
                Value.of(
                    Place.of(map.cel().index(key.cel(), false), type, origin, "").asNullable())),
        Cel.TRUE);
  }

  private Cel contains(Value subject, Value wanted) {
    if (subject.type().is(Type.Sort.TEXT)) {
      return textTest(subject, "contains", wanted);
    }
    if (!subject.type().is(Type.Sort.LIST)) {
      Cel asText = textTest(subject, "contains", wanted);
      return Texts.isText(subject).choose(asText, wanted.orNull().in(subject.orError()));
    }
    Operands.note(subject.items(draft.locals()).sample(), wanted);
    Function<Value, Cel> has =
        list ->
            list.type().is(Type.Sort.LIST)
                ? list.items(draft.locals()).exists(each -> Operands.same(each, wanted))
                : Cel.FALSE;
    return subject.isSet().equals(Cel.TRUE)
        ? subject.test(has, Cel.FALSE)
        : has.apply(subject.asPresent()).failing();
  }

  private static Cel textTest(Value subject, String method, Value part) {
    Operands.note(subject, part);
    return text(subject).method(method, text(part));
  }

  private Value recased(Value value, String method) {
    if (!value.type().isWord()) {
      draft
          .notes()
          .add(
              "CEL changes the case of ASCII letters only, where `to_upper` and `to_lower` knew all of Unicode.");
    }
    return Value.of(
        text(value).method(method), value.type().isWord() ? Type.WORD : Type.TEXT, value.origin());
  }

  private static Value aggregate(String name, Value list) {
    if (!list.type().element().is(Type.Sort.INTEGER)) {
      throw unsupported("`" + name + "` is converted only for lists of integers");
    }
    Value result = Value.of(list.orError().method(name), Type.INTEGER, list.origin().element());
    if (name.equals("sum")) {
      // The sum of nothing is an error, and so is its largest element.
      return Value.of(
          list.orError()
              .eq(Cel.EMPTY_LIST)
              .choose(list.cel().method("max"), result.cel())
              .failing(),
          Type.INTEGER,
          result.origin());
    }
    return result.onlyIf(list.orError().ne(Cel.EMPTY_LIST));
  }

  /** Returns the first of two values that is not null. */
  static Value firstSet(Value first, Value second) {
    if (first.isSet().constant() != null) {
      return first.isSet().equals(Cel.TRUE) ? first : second;
    }
    Type type = first.type();
    if (type.sort() != second.type().sort()) {
      type = type.is(Type.Sort.UNKNOWN) || second.constant() == null ? Type.UNKNOWN : type;
    } else if (type.isWord() && !second.type().isWord()) {
      type = Type.TEXT;
    }
    Cel fallback =
        first.type().sort() == second.type().sort() ? second.cel() : Literals.dynamic(second.cel());
    return new Value(
        Logic.select(first.isSet(), first.cel(), fallback),
        first.isSet().or(second.isSet()),
        type,
        first.origin().and(second.origin()),
        new Value.Computed());
  }

  private static Value replaced(
      Value pattern, Value subject, Value replacement, boolean isLiteral) {
    String text =
        replacement.cel().isText() ? replacement.cel().textValue().replace("\\", "\\\\") : "$";
    String converted =
        isLiteral ? text : text.replaceAll("\\$(?:\\{([0-9])}|([0-9])(?!\\w))", "\\\\$1$2");
    if (!replacement.cel().isText() || (!isLiteral && converted.contains("$"))) {
      throw unsupported(
          "a replacement is converted only if it is fixed, and names groups by one digit");
    }

    return Value.of(
        Cel.call("regex.replace", asText(subject), text(pattern), Cel.of(converted)),
        Type.TEXT,
        subject.origin());
  }

  private static Value elapsed(Value layout, Value start, Value end) {
    if (!layout.cel().equals(Cel.of(""))) {
      throw unsupported("`time_since` is converted only for times in RFC 3339");
    }
    Stream.of("2020-01-01T00:00:00Z", "2029-12-31T23:30:00Z")
        .forEach(start.origin().and(end.origin())::note);
    Cel until =
        end.cel().equals(Cel.of("")) ? Cel.call("time.now") : Cel.call("timestamp", text(end));
    return Value.of(
        Cel.call("string", until.binary("-", Cel.call("timestamp", text(start)))).failing(),
        Type.WORD);
  }

  private static Value toList(Value value) {
    if (value.type().is(Type.Sort.UNKNOWN)) {
      throw unsupported("the type of what `to_array` is given is not known");
    }
    return value.type().is(Type.Sort.LIST)
        ? Value.of(
            Logic.select(value.isSet(), value.cel(), Cel.list(List.of(Cel.call("dyn", Cel.NULL)))),
            value.type(),
            value.origin())
        : Templates.list(List.of(value));
  }

  private static Value toNumber(Value value) {
    if (value.type().is(Type.Sort.INTEGER)) {
      return value;
    }
    value.origin().note("5");
    Cel text = Texts.of(value);
    return Value.of(
            Literals.dynamic(Amounts.real(text)), Type.of(DoubleNode.valueOf(0.5)), value.origin())
        .onlyIf(value.isSet().andThen(Amounts.isNumber(text)));
  }

  private static Value arithmetic(String name, Value left, String operator, Value right) {
    if (!left.type().is(Type.Sort.INTEGER) || !right.type().is(Type.Sort.INTEGER)) {
      throw new UnconvertibleException(
          "`"
              + name
              + "` is converted only for integers, since CEL cannot write a quantity or duration back as it did",
          "compare with `quantity(a).add(quantity(b))` by hand");
    }
    return Value.of(integer(left).binary(operator, integer(right)), Type.INTEGER);
  }

  // Kyverno's command line reads every number of a file as a double.
  private static Cel integer(Value value) {
    return value.constant() != null || value.cel().text().equals("size")
        ? value.cel()
        : Cel.call("int", value.orError());
  }
}
