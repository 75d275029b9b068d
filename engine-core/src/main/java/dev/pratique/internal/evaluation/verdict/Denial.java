package dev.pratique.internal.evaluation.verdict;

import dev.pratique.Action;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.Status;
import dev.pratique.internal.extension.CompiledPolicy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The message of a denied request, in the words of the policy kind that denied it. */
final class Denial {
  private Denial() {}

  /** In a cluster a denial by the mutating call ends the request, so later results are left out. */
  static String message(Request request, List<Result> results, Result first) {
    if (first.stage() == Stage.MUTATE && isClassic(first)) {
      return mutation(results, first.policy());
    }
    List<Result> sameCall =
        results.stream()
            .filter(
                result ->
                    result.concernsRequest()
                        && result.stage().isMutating() == first.stage().isMutating())
            .toList();
    String others =
        sameCall.stream()
            .filter(result -> !isClassic(result) && result.denies())
            .map(Denial::sentence)
            .distinct()
            .collect(Collectors.joining("; "));
    return sameCall.stream().anyMatch(result -> isClassic(result) && result.denies())
        ? blocked(request, sameCall) + others
        : others;
  }

  private static String mutation(List<Result> results, Policy policy) {
    return results.stream()
        .filter(
            result ->
                result.policy().equals(policy)
                    && result.stage() == Stage.MUTATE
                    && result.isAdverse())
        .map(result -> result.rule().name() + ": " + result.message())
        .collect(
            Collectors.joining(
                " ",
                "mutation policy "
                    + policy.name()
                    + " error: failed to apply policy "
                    + policy.name()
                    + " rules [",
                "]"));
  }

  private static String blocked(Request request, List<Result> results) {
    Map<String, Map<String, String>> messages = new HashMap<>();
    for (Result result : results) {
      boolean audits = result.stage() == Stage.VALIDATE && result.action() != Action.ENFORCE;
      if (isClassic(result) && result.isAdverse() && result.stage() != Stage.MUTATE && !audits) {
        messages
            .computeIfAbsent(result.policy().name(), policy -> new HashMap<>())
            .merge(result.rule().name(), result.message(), Denial::joined);
      }
    }
    return "\n\nresource "
        + request.kind()
        + "/"
        + request.namespace()
        + "/"
        + request.name()
        + " was blocked due to the following policies \n\n"
        + FoldedYaml.write(messages);
  }

  // An image rule has a result per image, and the user has to mend every one.
  private static String joined(String earlier, String later) {
    return earlier.contains(later) ? earlier : earlier + "; " + later;
  }

  private static String sentence(Result result) {
    return result.rule().policy().dialect() == CompiledPolicy.Dialect.CEL
        ? celSentence(result)
        : kubernetesName(result) + " denied request: " + result.message();
  }

  static String celSentence(Result result) {
    return "Policy "
        + result.policy().name()
        + (result.status() == Status.ERROR ? " error: " : " failed: ")
        + result.message();
  }

  static String kubernetesName(Result result) {
    String binding = result.properties().get("binding");
    return result.policy().kind()
        + " '"
        + result.policy().name()
        + "'"
        + (binding == null ? "" : " with binding '" + binding + "'");
  }

  private static boolean isClassic(Result result) {
    return result.rule().policy().dialect() == CompiledPolicy.Dialect.CLASSIC;
  }
}
