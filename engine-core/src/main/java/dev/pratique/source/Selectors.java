package dev.pratique.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the {@code labelSelector} and {@code fieldSelector} of a query. */
final class Selectors {
  private static final CharMatcher NAME =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('A', 'Z'))
          .or(CharMatcher.inRange('0', '9'))
          .or(CharMatcher.anyOf("-_./"));

  private Selectors() {}

  /** Throws {@link EvaluationException} if the selector is malformed. */
  static Predicate<JsonNode> byLabels(String selector) {
    List<Predicate<JsonNode>> terms = new ArrayList<>();
    boolean inSet = false;
    int start = 0;
    for (int i = 0; i <= selector.length() && !selector.isBlank(); i++) {
      if (i == selector.length() || (selector.charAt(i) == ',' && !inSet)) {
        terms.add(labelTerm(selector.substring(start, i).strip()));
        start = i + 1;
      } else {
        inSet = selector.charAt(i) == '(' || (inSet && selector.charAt(i) != ')');
      }
    }
    return resource ->
        terms.stream().allMatch(term -> term.test(resource.path("metadata").path("labels")));
  }

  private static Predicate<JsonNode> labelTerm(String term) {
    if (term.startsWith("!")) {
      String key = name(term.substring(1), term);
      return labels -> !labels.has(key);
    }
    int end = NAME.negate().indexIn(term);
    if (term.isEmpty() || end == 0) {
      throw malformed(term);
    }
    if (end < 0) {
      return labels -> labels.has(term);
    }
    String key = term.substring(0, end);
    String rest = term.substring(end).strip();
    String operator =
        Stream.of("==", "!=", "=", "in", "notin", "<", ">")
            .filter(rest::startsWith)
            .findFirst()
            .orElseThrow(() -> malformed(term));
    String operand = rest.substring(operator.length()).strip();
    if (operator.equals("<") || operator.equals(">")) {
      Long bound = GoNumbers.parseLong(operand);
      if (bound == null) {
        throw malformed(term);
      }
      return labels -> {
        Long value = GoNumbers.parseLong(labels.path(key).asText());
        return value != null && (operator.equals("<") ? value < bound : value > bound);
      };
    }
    Set<String> values = operator.endsWith("in") ? set(operand, term) : Set.of(name(operand, term));
    Predicate<JsonNode> isAmong =
        labels -> labels.has(key) && values.contains(labels.get(key).asText());
    return operator.equals("!=") || operator.equals("notin") ? isAmong.negate() : isAmong;
  }

  private static Set<String> set(String operand, String term) {
    if (!operand.startsWith("(") || !operand.endsWith(")")) {
      throw malformed(term);
    }
    return Splitter.on(',')
        .splitToStream(operand.substring(1, operand.length() - 1))
        .map(value -> name(value, term))
        .collect(Collectors.toSet());
  }

  private static String name(String text, String term) {
    if (!NAME.matchesAllOf(text.strip())) {
      throw malformed(term);
    }
    return text.strip();
  }

  /** Unlike an API server, this selects by any field. */
  static Predicate<JsonNode> byFields(String selector) {
    List<Predicate<JsonNode>> terms = new ArrayList<>();
    for (String term : Splitter.on(',').omitEmptyStrings().split(selector)) {
      int at = term.indexOf('=');
      if (at < 1) {
        throw malformed(term);
      }
      boolean isNegated = term.charAt(at - 1) == '!';
      String pointer = "/" + term.substring(0, isNegated ? at - 1 : at).strip().replace('.', '/');
      String value = term.substring(term.startsWith("==", at) ? at + 2 : at + 1);
      terms.add(resource -> isEqual(resource.at(pointer), value) != isNegated);
    }
    return resource -> terms.stream().allMatch(term -> term.test(resource));
  }

  /** A manifest leaves out a flag that is off. */
  private static boolean isEqual(JsonNode field, String value) {
    return field.asText("").equals(value) || (Json.isAbsent(field) && value.equals("false"));
  }

  private static EvaluationException malformed(String term) {
    return new EvaluationException("unable to parse requirement: `" + term + "`");
  }
}
