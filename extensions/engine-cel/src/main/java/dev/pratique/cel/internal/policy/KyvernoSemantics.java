package dev.pratique.cel.internal.policy;

import dev.pratique.Status;
import dev.pratique.internal.extension.Semantics;
import dev.pratique.internal.extension.StagedResult;
import java.util.Optional;

/**
 * What the results of one of Kyverno's CEL kinds mean, and how its reports name them. The rule of
 * such a policy has no name, and the reports use that field for other things.
 *
 * @param namesPolicy whether an entry has the policy's name as its rule
 * @param namesErrors whether an error has {@code evaluation} as its rule
 */
record KyvernoSemantics(String reportSource, boolean namesPolicy, boolean namesErrors)
    implements Semantics {
  @Override
  public String reportedRule(StagedResult result) {
    if (!result.exceptions().isEmpty()) {
      return "exception";
    }
    if (namesErrors && result.status() == Status.ERROR) {
      return "evaluation";
    }
    return namesPolicy ? result.policy().name() : "";
  }

  @Override
  public Optional<String> exceptionApiVersion() {
    return Optional.of(CelCompiler.KYVERNO + "/v1");
  }

  @Override
  public boolean seesMadeUpNamespacesOffline() {
    return false;
  }

  @Override
  public boolean showsTrackingLabelsOffline() {
    return false;
  }
}
