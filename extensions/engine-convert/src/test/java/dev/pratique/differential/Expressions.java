package dev.pratique.differential;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** JMESPath over {@link Resources#operands}. */
final class Expressions {
  /**
   * Each function with the sorts that fit its parameters. Those whose result depends on the clock,
   * on chance or on the order of a Go map are wrapped in {@link #call}.
   */
  static final List<String> SIGNATURES =
      List.of(
          """
      abs number; avg numbers; ceil number; floor number; keys map; values map; map & records|mixed
      max numbers|texts; min numbers|texts; max_by records|texts &; min_by records|numbers &
      sort_by records|texts|mixed &
      merge map map; not_null * *; sort texts|numbers; to_array *; type *; to_number *|numeral
      to_string *|large; contains texts|numbers|text short|number; ends_with text short
      starts_with text short; join short texts; length text|texts|map; reverse text|mixed
      compare text text; equal_fold text text; replace text short short index
      replace_all text short short; to_upper text; to_lower text; trim text short
      trim_prefix text short; truncate text index; split text short; path_canonicalize path
      pattern_match glob text|number; to_boolean text; semver_compare version range
      image_normalize image; is_external_url address; items map|texts short text
      lookup map|texts short|index; label_match map map; object_from_lists texts texts|numbers
      add ~ ~; subtract ~ ~; multiply ~ ~; divide ~ ~; modulo ~ ~; sum numbers|texts|mixed
      round number index; regex_match regex text|number; regex_replace_all regex text|number replacement
      regex_replace_all_literal regex text|number replacement; random regex; base64_encode text
      base64_decode encoded; md5 text; sha1 text; sha256 text; parse_json document
      parse_yaml document; x509_decode text; time_now; time_now_utc; time_utc time; time_to_cron time
      time_add time duration; time_truncate time duration; time_parse layout time; time_diff time time
      time_since layout time time; time_before time time; time_after time time
      time_between time time time
      """
              .strip()
              .split("; |\n"));

  private final Dice dice;
  private final Values values;

  Expressions(Dice dice) {
    this.dice = dice;
    this.values = new Values(dice);
  }

  String field(String sort) {
    return "request.object.spec." + dice.word("a b") + "." + sort;
  }

  /** Returns a call of one of the functions, mostly with arguments that fit. */
  String call(String signature) {
    List<String> words = List.of(signature.split(" "));
    String name = words.get(0);
    List<String> arguments = new ArrayList<>();
    for (String parameter : words.subList(1, words.size())) {
      arguments.add(
          switch (name) {
            // Only addresses, since Kyverno would look a host name up.
            case "is_external_url" -> literal(values.of(parameter));
            case "merge" ->
                Documented.MERGE_OF_OTHER_VALUES_THAN_OBJECTS.avoidedBy(
                    literal(values.of(parameter)));
            case "sort_by" ->
                Documented.SORTING_IN_PLACE.avoidedBy(
                    arguments.isEmpty() ? argument(parameter) + "[:]" : argument(parameter));
            case "label_match" ->
                Documented.CONTAINS_AMONG_OBJECTS.avoidedBy(
                    arguments.isEmpty()
                        ? literal(values.of(dice.word("labels labels labels text")))
                        : argument(parameter));
            case "contains" ->
                Documented.CONTAINS_AMONG_OBJECTS.avoidedBy(
                    argument(
                        arguments.isEmpty() && dice.percent(12) ? values.scalarSort() : parameter));
            default -> argument(dice.percent(88) ? parameter : "*");
          });
    }
    if (!arguments.isEmpty() && dice.percent(2)) {
      arguments.remove(0);
    }
    String call = name + "(" + String.join(", ", arguments) + ")";
    return switch (name) {
      case "keys" -> "sort(" + call + ")";
      case "values" -> "sort(map(&to_string(@), " + call + "))";
      case "random", "time_now", "time_now_utc", "time_since" -> "type(" + call + ")";
      default -> call;
    };
  }

  private String argument(String parameter) {
    String sort = dice.of(parameter.split("\\|"));
    return switch (sort) {
      case "&" ->
          "&" + dice.word("name size size tags to_string(size) length(name) @ @ to_string(@)");
      case "*" -> operand(values.anySort());
      case "~" -> operand(dice.word("number number quantity duration numeral"));
      default -> operand(sort);
    };
  }

  private String operand(String sort) {
    return dice.percent(85)
        ? field(sort)
        : dice.percent(15) ? field("absent") : literal(values.of(sort));
  }

  private static String literal(JsonNode value) {
    return value.isTextual() && !value.asText().contains("\n")
        ? "'" + value.asText() + "'"
        : "`" + value + "`";
  }

  /** Returns paths, projections, filters, operators and multiselects, nested up to a depth. */
  String expression(int depth) {
    if (depth == 0) {
      return path();
    }
    String left = expression(depth - 1);
    return switch (dice.below(11)) {
      case 0, 1 -> left + " || " + other(depth);
      case 2 -> left + " && " + other(depth);
      case 3 -> left + " " + dice.word("== != < <= > >=") + " " + other(depth);
      case 4 ->
          left + " | " + dice.word("[0] [-1] length(@) [] name @ [?@] to_string(@) [name,size] !@");
      case 5 -> dice.of("!", "") + "(" + left + ")" + (dice.percent(40) ? step() : "");
      case 6 -> "[" + left + ", " + other(depth) + "]" + dice.of("", "[]", "[0]");
      case 7 -> "{one: " + left + "}" + dice.of(".one", ".two", " | one");
      case 8 ->
          dice.word("length to_array not_null type to_string to_number")
              + "("
              + left
              + ")"
              + (dice.percent(30) ? step() : "");
      default -> left;
    };
  }

  private String other(int depth) {
    return dice.percent(50) ? literal(values.any()) : expression(depth - 1);
  }

  private String path() {
    StringBuilder path =
        new StringBuilder(
            field(
                dice.percent(60)
                    ? dice.word("records records map mixed absent")
                    : values.anySort()));
    for (int i = dice.below(4); i > 0; i--) {
      path.append(step());
    }
    return path.toString();
  }

  private String step() {
    return dice.word(
        ".name .size .tags .app .absent .\"a.b/c\" [0] [1] [-1] [9] [] [] [*] [*] [1:] [::-1] [:1] [?size>`1`]"
            + " [?name=='web'] [?tags] [?!tags] [?name!='a'&&size] [?@=='web'] [?starts_with(name,'w')]"
            + " .[name,size] .{n:name} .length(@) .to_string(@)");
  }
}
