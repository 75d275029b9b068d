package dev.pratique.internal.classic;

import dev.pratique.Action;
import dev.pratique.Diagnostic;
import dev.pratique.FailurePolicy;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.Status;
import dev.pratique.internal.classic.lint.GenerateEdits;
import dev.pratique.internal.extension.Semantics;
import dev.pratique.internal.extension.Stage;
import dev.pratique.internal.extension.StagedResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What the results of ClusterPolicy, Policy and the cleanup policies mean, in Kyverno's words. */
final class ClassicSemantics implements Semantics {
  /** An error in a validation that only audits never denies; one in an image rule can. */
  @Override
  public boolean errorDenies(StagedResult error) {
    return error.policy().failurePolicy() == FailurePolicy.FAIL
        && (error.action() == Action.ENFORCE || error.stage() != Stage.VALIDATE);
  }

  @Override
  public String denial(Request request, List<StagedResult> results) {
    StagedResult first = results.stream().filter(StagedResult::denies).findFirst().orElseThrow();
    return first.stage() == Stage.MUTATE
        ? failedMutation(results, first.policy())
        : blocked(request, results);
  }

  private static String failedMutation(List<StagedResult> results, Policy policy) {
    String lead = "mutation policy %1$s error: failed to apply policy %1$s rules [";
    return results.stream()
        .filter(result -> result.policy().equals(policy))
        .filter(result -> result.stage() == Stage.MUTATE && result.isAdverse())
        .map(result -> result.rule().name() + ": " + result.message())
        .collect(Collectors.joining(" ", lead.formatted(policy.name()), "]"));
  }

  private static String blocked(Request request, List<StagedResult> results) {
    Map<String, Map<String, String>> messages = new HashMap<>();
    for (StagedResult result : results) {
      boolean audits = result.stage() == Stage.VALIDATE && result.action() != Action.ENFORCE;
      if (result.isAdverse() && result.stage() != Stage.MUTATE && !audits) {
        messages
            .computeIfAbsent(result.policy().name(), policy -> new HashMap<>())
            .merge(result.rule().name(), result.message(), ClassicSemantics::joined);
      }
    }
    return "\n\nresource "
        + String.join("/", request.kind(), request.namespace(), request.name())
        + " was blocked due to the following policies \n\n"
        + FoldedYaml.write(messages);
  }

  // An image rule has a result per image, and the user has to mend every one.
  private static String joined(String earlier, String later) {
    return earlier.contains(later) ? earlier : earlier + "; " + later;
  }

  @Override
  public Optional<String> warning(StagedResult result) {
    boolean warns =
        switch (result.stage()) {
          case MUTATE ->
              result.isAdverse()
                  || (result.status() == Status.PASS && result.rule().policy().emitsWarnings());
          case VALIDATE -> result.isAdverse() && result.action() != Action.AUDIT;
          default ->
              result.isAdverse()
                  || (result.status() == Status.SKIP && result.action() == Action.WARN);
        };
    return warns ? Optional.of(sentence(result)) : Optional.empty();
  }

  @Override
  public String sentence(StagedResult result) {
    return "policy "
        + result.policy().name()
        + "."
        + result.rule().name()
        + ": "
        + result.message();
  }

  @Override
  public Optional<String> deprecation(Policy policy) {
    return ClassicKinds.deprecation(policy.kind());
  }

  @Override
  public List<Diagnostic> checkEdit(Policy earlier, Policy policy) {
    return GenerateEdits.check(earlier.manifest(), policy.manifest());
  }

  @Override
  public Optional<String> exceptionApiVersion() {
    return Optional.of("kyverno.io/v2");
  }
}
