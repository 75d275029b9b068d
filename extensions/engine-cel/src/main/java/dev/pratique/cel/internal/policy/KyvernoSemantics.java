package dev.pratique.cel.internal.policy;

import dev.pratique.EvaluationMode;
import dev.pratique.Request;
import dev.pratique.Status;
import dev.pratique.cel.internal.policy.validate.ValidatingPolicy;
import dev.pratique.internal.extension.Semantics;
import dev.pratique.internal.extension.StagedResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What the results of Kyverno's CEL kinds mean, and how reports name them. The rule of such a
 * policy has no name, and the reports use that field for other things.
 */
enum KyvernoSemantics implements Semantics {
  VALIDATING("KyvernoValidatingPolicy"),
  IMAGE_VALIDATING("KyvernoImageValidatingPolicy"),
  MUTATING("KyvernoMutatingPolicy"),
  GENERATING("KyvernoGeneratingPolicy"),
  DELETING("kyverno");

  private final String reportSource;

  KyvernoSemantics(String reportSource) {
    this.reportSource = reportSource;
  }

  @Override
  public String reportSource() {
    return reportSource;
  }

  @Override
  public String denial(Request request, List<StagedResult> results) {
    if (this != MUTATING) {
      return Semantics.super.denial(request, results);
    }
    return results.stream()
        .filter(StagedResult::denies)
        .map(result -> "Policy " + result.policy().name() + ": " + result.message())
        .distinct()
        .collect(
            Collectors.joining(
                "; ",
                "Resource: "
                    + request.namespace()
                    + "/"
                    + request.name()
                    + ", Kind: "
                    + request.kind()
                    + ", Errors: [",
                "]"));
  }

  @Override
  public String reportedRule(StagedResult result) {
    if (!result.exceptions().isEmpty()) {
      return "exception";
    }
    String policy = result.policy().name();
    EvaluationMode mode = result.policy().mode();
    if (this == GENERATING
        || this == DELETING
        || mode == EvaluationMode.ENVOY
        || mode == EvaluationMode.HTTP) {
      return policy;
    }
    if (result.status() == Status.ERROR
        && !result.properties().containsKey(ValidatingPolicy.VALIDATION_INDEX)) {
      return "evaluation";
    }
    return this == IMAGE_VALIDATING ? policy : "";
  }

  @Override
  public Optional<String> exceptionApiVersion() {
    return Optional.of(CelKinds.KYVERNO + "/v1");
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
