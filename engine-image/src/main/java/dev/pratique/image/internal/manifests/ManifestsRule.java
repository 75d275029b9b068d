package dev.pratique.image.internal.manifests;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.FailurePolicy;
import dev.pratique.Status;
import dev.pratique.image.internal.attestor.Attestors;
import dev.pratique.image.internal.attestor.Quorum;
import dev.pratique.image.internal.attestor.TrustChecks;
import dev.pratique.image.internal.verify.ImageVerifier;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rule with {@code validate.manifests}. Immutable. */
public final class ManifestsRule {
  private record Spec(
      List<Quorum<ManifestSigner>> quorums,
      IgnoredFields ignored,
      String domain,
      String repository) {
    static Spec of(JsonNode manifests) {
      List<Quorum<ManifestSigner>> quorums = new ArrayList<>();
      for (JsonNode set : manifests.path("attestors")) {
        quorums.add(Quorum.parse(set, ".attestors[" + quorums.size() + "]", ManifestSigner::new));
      }
      String domain = Json.text(manifests, "annotationDomain");
      return new Spec(
          quorums,
          new IgnoredFields(manifests.path("ignoreFields")),
          domain.isEmpty() ? ManifestAnnotations.DEFAULT_DOMAIN : domain,
          Json.text(manifests, "repository"));
    }
  }

  private final ImageVerifier inspector;
  private final Template template;
  private final @Nullable Spec constant;

  public ManifestsRule(Field rule, TemplateCompiler templates, ImageVerifier inspector) {
    Field manifests = rule.get("validate").get("manifests");
    this.inspector = inspector;
    this.template = templates.compile(manifests, rule);
    JsonNode known = template.constant();
    this.constant = known == null ? null : Spec.of(known);
    TrustChecks.check(manifests.get("attestors"), Attestors.COSIGN);
    if (!manifests.get("attestors").hasContent()) {
      manifests.error(
          Code.MISSING_FIELD, "`manifests` has no `attestors`", "name who has to have signed");
    }
    Field dryRun = manifests.get("dryRun").get("enable");
    if (dryRun.booleanOr(false)) {
      dryRun.warning(
          Code.UNSUPPORTED,
          "the resource is compared with its manifest without a dry run",
          "list the fields that the API server fills in under `ignoreFields`");
    }
  }

  public Outcome evaluate(Scope scope, RuleContext context) {
    if (context.subject().request().isDryRun()) {
      return Outcome.pass("allowed because of DryRun request");
    }
    Spec spec = constant != null ? constant : Spec.of(template.render(scope));
    ManifestComparison trial =
        new ManifestComparison(inspector, context, spec.ignored, spec.domain, spec.repository);
    List<String> messages = new ArrayList<>();
    for (Quorum<ManifestSigner> quorum : spec.quorums) {
      Outcome.Single outcome = judge(quorum, trial);
      if (outcome.status() == Status.ERROR) {
        String message = "error occurred during manifest verification: " + outcome.message();
        // A made-up signature causes such an error, so ignoring it would let any resource in.
        return context.rule().policy().failurePolicy() == FailurePolicy.IGNORE
            ? Outcome.fail(message)
            : Outcome.error(message);
      }
      if (outcome.status() == Status.FAIL) {
        return outcome;
      }
      messages.add(outcome.message());
    }
    return Outcome.pass("verified manifest signatures; " + String.join(",", messages));
  }

  private static Outcome.Single judge(Quorum<ManifestSigner> quorum, ManifestComparison trial) {
    List<String> passed = new ArrayList<>();
    List<String> failed = new ArrayList<>();
    List<String> errors = new ArrayList<>();
    for (Quorum.Member<ManifestSigner> member : quorum.members()) {
      Outcome.Single outcome =
          member.nested() != null
              ? judge(member.nested(), trial)
              : trial.judge(requireNonNull(member.attestor()));
      switch (outcome.status()) {
        case PASS -> passed.add(outcome.message());
        case FAIL -> failed.add(outcome.message());
        default -> errors.add(outcome.message());
      }
      if (passed.size() == quorum.required()) {
        return Outcome.pass(tally("succeeded", passed.size(), quorum, passed));
      }
    }
    return errors.isEmpty()
        ? Outcome.fail(tally("failed", passed.size(), quorum, failed))
        : Outcome.error(String.join("; ", errors));
  }

  private static String tally(String ending, int passed, Quorum<?> quorum, List<String> messages) {
    return "manifest verification "
        + ending
        + "; verifiedCount "
        + passed
        + "; requiredCount "
        + quorum.required()
        + "; message "
        + String.join(",", messages);
  }
}
