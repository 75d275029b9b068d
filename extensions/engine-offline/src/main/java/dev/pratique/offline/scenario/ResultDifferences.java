package dev.pratique.offline.scenario;

import dev.pratique.Decision;
import dev.pratique.Diagnostic;
import dev.pratique.Manifest;
import dev.pratique.RuleResult;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells the user of results that would change if something were assumed otherwise. */
final class ResultDifferences {
  private ResultDifferences() {}

  static Optional<Diagnostic> warning(
      Manifest resource,
      List<Decision> given,
      List<Decision> otherwise,
      String condition,
      String help) {
    Map<String, String> before = statuses(given);
    Map<String, String> after = statuses(otherwise);
    List<String> changes =
        Stream.concat(before.keySet().stream(), after.keySet().stream())
            .distinct()
            .filter(rule -> !Objects.equals(before.get(rule), after.get(rule)))
            .map(rule -> rule + " gives " + after.getOrDefault(rule, "no result"))
            .toList();
    if (changes.isEmpty()) {
      return Optional.empty();
    }
    List<Diagnostic> warning = new ArrayList<>();
    Field.of(resource, warning::add)
        .warning(Code.SUSPICIOUS, condition + ", " + Descriptions.some(changes), help);
    return Optional.of(warning.get(0));
  }

  private static Map<String, String> statuses(List<Decision> decisions) {
    Map<String, String> statuses = new LinkedHashMap<>();
    for (Decision decision : decisions) {
      for (RuleResult result : decision.results()) {
        statuses.merge(
            Descriptions.name(result.rule()),
            Descriptions.word(result.status()),
            (first, next) -> first + " and " + next);
      }
    }
    return statuses;
  }
}
