package dev.pratique.internal.evaluation.verdict;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pratique.Action;
import dev.pratique.Status;
import dev.pratique.internal.extension.CompiledPolicy;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The warnings of an admitted request. */
public final class Warnings {
  private Warnings() {}

  static List<String> of(List<Result> results) {
    Set<String> warnings = new LinkedHashSet<>();
    for (Result result : results) {
      if (result.concernsRequest() && warns(result)) {

        warnings.add(oneLine(text(result)));
      }
    }
    return List.copyOf(warnings);
  }

  /** The API server drops a warning that holds a line break or any other control character. */
  public static String oneLine(String text) {
    return String.join(
        " ",
        Splitter.on(CharMatcher.javaIsoControl()).trimResults().omitEmptyStrings().split(text));
  }

  private static boolean warns(Result result) {
    CompiledPolicy policy = result.rule().policy();
    if (policy.dialect() != CompiledPolicy.Dialect.CLASSIC) {
      return result.isAdverse()
          && (result.action() != Action.AUDIT || result.stage() == Stage.MUTATE);
    }
    return switch (result.stage()) {
      case MUTATE ->
          result.isAdverse() || (result.status() == Status.PASS && policy.emitsWarnings());
      case VALIDATE -> result.isAdverse() && result.action() != Action.AUDIT;
      default ->
          result.isAdverse() || (result.status() == Status.SKIP && result.action() == Action.WARN);
    };
  }

  private static String text(Result result) {
    return switch (result.rule().policy().dialect()) {
      case CLASSIC ->
          "policy " + result.policy().name() + "." + result.rule().name() + ": " + result.message();
      case CEL -> Denial.celSentence(result);
      case KUBERNETES ->
          "Validation failed for " + Denial.kubernetesName(result) + ": " + result.message();
    };
  }
}
