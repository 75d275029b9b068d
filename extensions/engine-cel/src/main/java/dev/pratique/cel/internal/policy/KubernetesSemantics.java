package dev.pratique.cel.internal.policy;

import dev.pratique.Action;
import dev.pratique.FailurePolicy;
import dev.pratique.internal.extension.Semantics;
import dev.pratique.internal.extension.Stage;
import dev.pratique.internal.extension.StagedResult;

/** What the results of Kubernetes' own admission policies mean, in the API server's words. */
record KubernetesSemantics(String reportSource) implements Semantics {
  @Override
  public boolean errorDenies(StagedResult error) {
    return error.policy().failurePolicy() == FailurePolicy.FAIL
        && (error.stage() == Stage.MUTATE || error.action() == Action.ENFORCE);
  }

  @Override
  public String sentence(StagedResult result) {
    return result.denies()
        ? source(result) + " denied request: " + result.message()
        : "Validation failed for " + source(result) + ": " + result.message();
  }

  private static String source(StagedResult result) {
    String binding = result.properties().get("binding");
    return (result.stage() == Stage.MUTATE ? "policy" : result.policy().kind())
        + " '"
        + result.policy().name()
        + "'"
        + (binding == null ? "" : " with binding '" + binding + "'");
  }

  @Override
  public String reportedRule(StagedResult result) {
    return result.policy().name();
  }
}
