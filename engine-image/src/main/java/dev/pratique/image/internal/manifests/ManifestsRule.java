package dev.pratique.image.internal.manifests;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.FailurePolicy;
import dev.pratique.Status;
import dev.pratique.image.internal.attestor.Attestors;
import dev.pratique.image.internal.attestor.Quorum;
import dev.pratique.image.internal.attestor.TrustChecks;
import dev.pratique.image.internal.verify.ImageVerifier;
import dev.pratique.internal.classic.model.AttestorSet;
import dev.pratique.internal.classic.model.ManifestsSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rule with {@code validate.manifests}. Immutable. */
public final class ManifestsRule {
  private record Compiled(
      List<Quorum<ManifestSigner>> quorums,
      IgnoredFields ignored,
      String domain,
      String repository) {
    static Compiled of(ManifestsSpec manifests) {
      List<Quorum<ManifestSigner>> quorums = new ArrayList<>();
      for (AttestorSet set : manifests.attestors()) {
        quorums.add(Quorum.parse(set, ".attestors[" + quorums.size() + "]", ManifestSigner::new));
      }

      return new Compiled(
          quorums,
          new IgnoredFields(manifests.ignoreFields().json()),
          manifests.annotationDomain().textOr(ManifestAnnotations.DEFAULT_DOMAIN),
          manifests.repository().text());
    }
  }

  private final ImageVerifier verifier;
  private final ManifestsSpec manifests;
  private final Template template;
  private final @Nullable Compiled constant;

  public ManifestsRule(RuleSpec rule, TemplateCompiler templates, ImageVerifier verifier) {
    this.manifests = rule.check(ManifestsSpec.class).orElseThrow();
    this.verifier = verifier;
    this.template = templates.compile(manifests.source(), rule.source());
    JsonNode known = template.constant();
    this.constant = known == null ? null : Compiled.of(manifests.rewritten(known));
    TrustChecks.check(manifests.attestors(), Attestors.COSIGN);
    if (manifests.attestors().isEmpty()) {
      manifests
          .source()
          .error(
              Code.MISSING_FIELD, "`manifests` has no `attestors`", "name who has to have signed");
    }
    if (manifests.dryRun().isOn()) {
      manifests
          .dryRun()
          .source()
          .warning(
              Code.UNSUPPORTED,
              "the resource is compared with its manifest without a dry run",
              "list the fields that the API server fills in under `ignoreFields`");
    }
  }

  public Outcome evaluate(Scope scope, RuleContext context) {
    if (context.subject().request().isDryRun()) {
      return Outcome.pass("allowed because of DryRun request");
    }
    Compiled spec =
        constant != null ? constant : Compiled.of(manifests.rewritten(template.render(scope)));
    ManifestComparison comparison =
        new ManifestComparison(verifier, context, spec.ignored, spec.domain, spec.repository);
    List<String> messages = new ArrayList<>();
    for (Quorum<ManifestSigner> quorum : spec.quorums) {
      Outcome.Single outcome = judge(quorum, comparison);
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

  private static Outcome.Single judge(
      Quorum<ManifestSigner> quorum, ManifestComparison comparison) {
    List<String> passed = new ArrayList<>();
    List<String> failed = new ArrayList<>();
    List<String> errors = new ArrayList<>();
    for (Quorum.Member<ManifestSigner> member : quorum.members()) {
      Outcome.Single outcome =
          member.nested() != null
              ? judge(member.nested(), comparison)
              : comparison.judge(requireNonNull(member.attestor()));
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
