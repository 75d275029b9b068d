package dev.pratique.differential;

import static dev.pratique.differential.Trees.list;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.quantity.Quantity;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The rows of {@code docs/reference/compatibility.md} that the generators could run into. Each is
 * recognised by a narrow test, or kept out of the batches where {@link #avoidedBy} is called.
 */
enum Documented {
  RESOURCES_BESIDE_ANY(
      "A plain `match.resources` beside an `exclude` that covers only a part of it",
      m ->
          m.is("refused", "accepted")
              && m.rule().path("match").has("resources")
              && m.rule().has("exclude")),
  COMPUTED_TEXT_IS_NOT_READ_AGAIN(
      "`{{ }}` in a value from a resource or a call",
      m ->
          m.is("fail|error", "fail")
              // An escaped variable, or one in a key that stays as it is because its value is null.
              && m.rule().path("context").toString().matches(".*(\\\\\\{\\{|}}\":).*")
              && m.pratique().message().contains("{{")),
  A_VALUE_OUTSIDE_QUOTES(
      "A resource's value is nested outside quotes",
      m ->
          m.rule().path("context").toString().contains(".index }}]")
              && m.resource().findValues("index").stream().anyMatch(index -> !index.isNumber())),
  A_FRACTION_OF_ONE_NANO(
      "Arithmetic gives a quantity with a fraction of `1n`",
      m ->
          m.is("fail", "fail")
              && (m.calls("multiply") || m.calls("divide"))
              && m.pratique().message().matches("is -?\\d+n, .*")),
  OPERATIONS_OF_AN_EXCEPTION("`operations` in an exception's `match`"),
  SORTING_IN_PLACE("`sort_by` on a list of the resource"),
  A_DURATION_THAT_OVERFLOWS(
      "Arithmetic gives a duration above 292 years",
      m -> m.is("fail", "error") && m.pratique().message().contains("292 years")),
  CONTAINS_AMONG_OBJECTS("`contains` on a list of objects"),
  MERGE_OF_OTHER_VALUES_THAN_OBJECTS("`merge` of something that is not an object"),
  AVERAGE_OF_NOTHING(
      "`avg` of an empty list",
      m -> m.is("error", "fail") && m.calls("avg") && m.kyverno().message().endsWith("NaN")),
  NEGATIVE_ZERO(
      "`avg` of an empty list; zero times a negative number",
      m ->
          m.is("fail", "fail")
              && m.kyverno().message().equals("is -0, [-0]")
              && m.pratique().message().equals("is 0, [0]")),
  RANDOM_WITH_PERL_SYNTAX(
      "`random` with `\\d` or `(?:...)`",
      m ->
          m.is("error", "fail")
              && m.calls("random")
              && m.kyverno()
                  .message()
                  .matches(
                      ".*: invalid (escape sequence|or unsupported Perl syntax|nested repetition operator).*|.*: missing argument to repetition operator: `\\?`")),
  ERROR_OF_AN_EARLIER_ELEMENT(
      "A `foreach` element cannot be evaluated, and is not the last",
      m ->
          m.is("pass|none|fail|error|skip", "error")
              && m.pratique().message().matches("(?s)validation failure: .*")
              && m.loopsOverSeveral()),
  A_LIST_THAT_CANNOT_BE_EVALUATED(
      "The `list` of a validating `foreach` fails, other than by a missing key",
      m ->
          m.is("pass|none", "error")
              && m.pratique().message().contains("failed to evaluate list: ")),
  A_PRECONDITION_ON_A_MISSING_KEY(
      "A precondition of a validating `foreach` reads a key that the last element lacks",
      m ->
          m.is("error", ".*")
              && m.kyverno()
                  .message()
                  .matches(
                      "(?s)validation failure: .*failed to evaluate preconditions: .*Unknown key.*")),
  AN_ALTERNATIVE_AFTER_A_MISSING_KEY(
      "One precondition under `any` reads a key that a `foreach` element lacks, and a later one holds",
      m -> m.is(".*", "pass|fail|error") && m.hasAlternativeAfterMissingKey()),
  METADATA_THAT_IS_NO_MAP_OF_TEXTS(
      "`metadata` under a pattern is not a map, or a label or annotation is not text"),
  A_REFERENCE_BELOW_AN_ANCHOR(
      "A relative reference such as `$(./../a)` stands below an anchor",
      m ->
          m.is("refused", "accepted")
              && Trees.pointers(m.rule()).stream()
                  .anyMatch(
                      pointer ->
                          pointer.contains(")/")
                              && m.rule().at(pointer).asText().contains("$(./"))),
  A_MESSAGE_THAT_IS_NO_TEXT("The `message` of a pattern is one variable whose value is not text"),
  A_WILDCARD_KEY_THAT_FITS_SEVERAL(
      "A wildcard key in a pattern fits several labels or annotations"),
  QUANTITY_UNLIKE_A_WORD(
      "`NotEquals` between a quantity and a word",
      m ->
          m.compared(
              "NotEquals",
              (key, value) -> isQuantity(key) && value.isTextual() && !isQuantity(value))),
  NUMBERS_IN_EQUAL_COLLECTIONS(
      "A number from a variable against the same number in a list",
      m ->
          m.compared(
              "(Not)?Equals",
              (key, value) ->
                  key.isContainerNode()
                      && Json.equal(key, value)
                      && Trees.nodes(key).anyMatch(JsonNode::isNumber))),
  NOT_IN_ITSELF(
      "`NotIn` with the key `[a]` and the value `a`",
      m -> m.compared("NotIn", (key, value) -> value.isTextual() && key.equals(list(value)))),
  IN_WITH_OTHER_KEYS_THAN_STRINGS("`In` or `NotIn` with a list of keys that are not all strings"),
  ANCHORS_IN_A_LIST_NOT_MERGED_BY_NAME(
      "An element with anchors in a list that is not merged by `name`"),
  THE_FIRST_ELEMENT_DECIDES(
      "`+()`, or a nested list with anchors, in an element that fits several",
      m -> m.is("pass|skip", "pass|skip|error") && hasInnerAnchorsForSeveralElements(m)),
  AN_ANCHORED_AND_A_PLAIN_ELEMENT(
      "An element with anchors and a plain one fit the same element",
      // The first turn of a loop adds the plain element, and the anchor finds it in the second.
      m ->
          m.is("pass", "pass")
              && Trees.nodes(m.rule().at("/mutate/foreach"))
                  .anyMatch(list -> hasElementWith(list, "(name)") && hasElementWith(list, "name"))
              && m.loopsOverSeveral()),
  A_MALFORMED_KEYED_LIST(
      "A list in the resource has a key twice",
      m ->
          m.is("pass|skip|error", "pass|skip|error")
              && !m.rule().findValues("patchStrategicMerge").isEmpty()
              && hasMalformedKeyedList(m.resource())),
  A_DIRECTIVE_IN_THE_OUTPUT(
      "`$patch: replace` on a list element, or `$patch` in a list that is missing",
      m -> m.kyverno().output().findValue("$patch") != null),
  A_TEST_OF_A_LIST_WITH_NULL("A JSON Patch's `test` meets a list with a null in it"),
  BELOW_A_NULL_OF_THE_SAME_PATCH(
      "`add` below a null that the same JSON Patch has set",
      m ->
          m.is("error", "pass|skip")
              && m.kyverno().message().endsWith("invalid state detected")
              && m.rule().toString().contains("null")),
  BELOW_A_MISSING_ESCAPED_KEY(
      "`add` below a missing key that has `~0` or `~1` in it",
      m ->
          m.is("error", "pass")
              && m.kyverno()
                  .message()
                  .matches(".*add operation.*missing path: \"[^\"]*~[01][^\"]*/.*")),

  A_NESTED_JSON_PATCH_FOR_CONTROLLERS(
      "A rule for Pods with `mutate.targets`, a nested mutating `foreach`",
      m ->
          m.is(".*", "none")
              && m.rule().at("/mutate/foreach/0/foreach/0").has("patchesJson6902")
              && !m.resource().path("kind").asText().equals("Pod")),
  ANOTHER_TYPE_BESIDE_A_GLOBAL_ANCHOR(
      "An element with a global anchor also has a list where the resource has another type",
      m ->
          m.is("error", "pass|skip")
              && m.rule().toString().contains("<(")
              && m.kyverno().message().contains("preProcess rule: wrong node kind")),
  ORDER_FOR_CONTROLLERS(
      "A rule for Pods with `mutate.targets`, a nested mutating `foreach`, or `order`",
      m ->
          m.is("pass", "pass")
              && m.rule().at("/mutate/foreach").findValue("order") != null
              && m.resource().findValue("template") != null),
  A_WILDCARD_ON_AN_INVALID_LABEL(
      "A wildcard in a `selector` fits a label whose value Kubernetes would refuse",
      m ->
          m.is("none|fail", "none|fail")
              && m.rule().findValues("matchLabels").toString().matches(".*[*?].*")
              && m.resource().at("/metadata/labels").properties().stream()
                  .map(label -> label.getValue())
                  .anyMatch(
                      value -> !value.asText().matches("(\\p{Alnum}([-\\w.]*\\p{Alnum})?)?"))),
  ANOTHER_KINDS_FILTER_FOR_CRON_JOBS(
      "A rule for Pods has a filter for another kind",
      m ->
          m.is("none|fail", "none|fail")
              && m.resource().path("kind").asText().equals("CronJob")
              && Stream.of("/match/any", "/match/all", "/exclude/any", "/exclude/all")
                  .flatMap(block -> Trees.elements(m.rule().at(block)))
                  .anyMatch(filter -> !filter.at("/resources/kinds").toString().contains("Pod"))),
  AN_ELEMENT_WITHOUT_ITS_KEY(
      "An element of the patch lacks the list's merge key",
      m -> m.is("pass", "error") && m.pratique().message().contains("lacks the merge key")),
  A_FIELD_PUT_BACK(
      "A JSON Patch removes a field and adds it back as it was",
      m ->
          m.is("pass", "skip")
              && m.rule().path("mutate").has("patchesJson6902")
              && m.rule().toString().contains("move")
              && Json.equal(m.kyverno().output(), m.pratique().output())),
  A_CHANGE_OF_NUMBER_TYPES_ONLY(
      "The merges of a `foreach` move elements about",
      m ->
          m.is("pass", "skip")
              && m.rule().path("mutate").has("foreach")
              && Json.equal(m.kyverno().output(), m.pratique().output())),
  A_PORT_WITHOUT_PROTOCOL(
      "A port in the patch and one in the resource differ only in that one omits `protocol`",
      m ->
          m.is("pass|skip", "pass|skip")
              && !m.rule().findValues("protocol").isEmpty()
              && m.resource().findValues("ports").stream()
                  .flatMap(Trees::elements)
                  .anyMatch(port -> port.path("protocol").asText("").isEmpty())),
  GENERATE_HIDES_AN_ERROR(
      "A variable or the source of a clone cannot be had in a `generate` rule",
      m ->
          m.is("pass", "error")
              && m.rule().has("generate")
              && m.pratique().message().contains("JMESPath query failed")),
  GENERATE_THOUGH_SKIPPED(
      "The preconditions of a `generate` rule with `foreach` are not met",
      m ->
          (m.is("skip", "skip") || m.is("error", "error"))
              && m.rule().path("generate").has("foreach")
              && m.pratique().output().size() == 1),
  SECCOMP_OF_ANOTHER_CONTAINER(
      "One container's seccomp profile is excluded, and another container has none",
      m ->
          m.is("pass|fail", "fail")
              && excludes(m, "Seccomp")
              && !m.kyverno().message().contains("seccompProfile.type: Required value")
              && m.pratique().message().contains("seccompProfile.type: Required value")),
  AN_OLD_VIOLATION_UNDER_PRECONDITIONS(
      "An UPDATE leaves a violation as it was, and the rule has preconditions",
      m ->
          m.is("fail", "skip")
              && m.rule().has("preconditions")
              && m.pratique().message().contains("pre-existing")),
  AN_EXCEPTION_BESIDE_A_BROKEN_ONE(
      "The `conditions` of one of several exceptions cannot be evaluated",
      m -> m.admission().exceptions().size() > 1 && m.hasBrokenException()),
  A_WILDCARD_ON_A_WHOLE_NUMBER(
      "A wildcard in a pattern meets a whole number",
      m ->
          m.is("pass|fail|skip", "pass|fail|skip")
              && Trees.pointers(m.rule()).stream()
                  .filter(
                      pointer ->
                          m.rule().at(pointer).asText().matches(".*(\\?\\?|\\d\\?|\\d\\d\\*).*"))
                  .map(pointer -> pointer.replaceAll(".*/[=X<^]?\\(?|\\)$", ""))
                  .flatMap(field -> m.resource().findValues(field).stream())
                  .flatMap(Trees::nodes)
                  .anyMatch(JsonNode::isIntegralNumber)),
  ORDER_OF_VIOLATED_CONTROLS(
      "The order of controls in the message of a rule with `exclude`",
      m ->
          m.is("fail", "fail")
              && excludes(m, "")
              && controls(m.kyverno()).equals(controls(m.pratique())));

  /** How the row starts. */
  final String row;

  @SuppressWarnings("ImmutableEnumChecker") // the tests are lambdas without state
  private final Predicate<Mismatch> test;

  Documented(String row) {
    this(row, mismatch -> false);
  }

  Documented(String row, Predicate<Mismatch> test) {
    this.row = row;
    this.test = test;
  }

  static Optional<Documented> explaining(Mismatch mismatch) {
    return Arrays.stream(values()).filter(difference -> difference.test.test(mismatch)).findFirst();
  }

  /** Marks the choice with which a generator steers clear of this difference. */
  <T> T avoidedBy(T choice) {
    return choice;
  }

  private static boolean isQuantity(JsonNode value) {
    return value.isTextual() && Quantity.parse(value.textValue()) != null;
  }

  /** Returns whether the rule or one of its exceptions excludes a control with such a name. */
  private static boolean excludes(Mismatch mismatch, String control) {
    return Stream.concat(Stream.of(mismatch.rule()), mismatch.admission().exceptions().stream())
        .flatMap(document -> document.findValuesAsText("controlName").stream())
        .anyMatch(name -> name.contains(control));
  }

  private static List<String> controls(Mismatch.Side side) {
    return Arrays.stream(side.message().split("\\(Forbidden reason")).sorted().toList();
  }

  private static boolean hasInnerAnchorsForSeveralElements(Mismatch mismatch) {
    return Patches.MERGE_KEYS.keySet().stream()
        .anyMatch(
            name ->
                mismatch.rule().findValues(name).stream()
                        .anyMatch(
                            list ->
                                list.toString().contains("\"+(")
                                    || Trees.elements(list)
                                        .flatMap(element -> element.properties().stream())
                                        .anyMatch(
                                            field ->
                                                field.getValue().isArray()
                                                    && field
                                                        .getValue()
                                                        .toString()
                                                        .contains("(name)")))
                    && mismatch.resource().findValues(name).stream()
                        .anyMatch(list -> list.size() > 1));
  }

  private static boolean hasElementWith(JsonNode list, String key) {
    return list.isArray() && Trees.elements(list).anyMatch(element -> element.has(key));
  }

  private static boolean hasMalformedKeyedList(JsonNode resource) {
    return Patches.MERGE_KEYS.keySet().stream()
        .anyMatch(
            name ->
                resource.findValues(name).stream()
                    .anyMatch(
                        list -> {
                          String key = Patches.mergeKey(name, list);
                          return list.isArray()
                              && Trees.elements(list)
                                      .map(element -> element.path(key).asText(""))
                                      .filter(text -> !text.isEmpty())
                                      .distinct()
                                      .count()
                                  < list.size();
                        }));
  }
}
