package dev.pratique.internal.evaluation.verdict;

import dev.pratique.Request;
import dev.pratique.internal.extension.Semantics;
import dev.pratique.internal.extension.StagedResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The message of a denied request, in the words of the policy kinds that denied it. */
final class Denial {
  private Denial() {}

  /** In a cluster a denial by the mutating call ends the request, so later results are left out. */
  static String message(Request request, List<StagedResult> results, StagedResult first) {
    Map<Semantics, List<StagedResult>> sameCall = new LinkedHashMap<>();
    for (StagedResult result : results) {
      if (result.concernsRequest() && result.stage().isMutating() == first.stage().isMutating()) {
        sameCall.computeIfAbsent(result.semantics(), unused -> new ArrayList<>()).add(result);
      }
    }
    // A text that ends its own line is a paragraph, and goes before the sentences.
    Map<Boolean, List<String>> byEnding =
        sameCall.entrySet().stream()
            .filter(kind -> kind.getValue().stream().anyMatch(StagedResult::denies))
            .map(kind -> kind.getKey().denial(request, kind.getValue()))
            .collect(Collectors.partitioningBy(text -> text.endsWith("\n")));
    return String.join("", byEnding.get(true)) + String.join("; ", byEnding.get(false));
  }
}
