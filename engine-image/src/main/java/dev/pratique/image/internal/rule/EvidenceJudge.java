package dev.pratique.image.internal.rule;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Status;
import dev.pratique.image.internal.attestor.Quorum;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.verify.Evidence;
import dev.pratique.image.spi.Verification;
import dev.pratique.internal.classic.image.ImageConditions;
import dev.pratique.internal.classic.image.ImageRuleContext;
import dev.pratique.internal.classic.model.ImageCheckSpec;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the evidence about an image into a result, by an entry's conditions. Immutable. */
final class EvidenceJudge {
  /**
   * Kyverno substitutes all conditions before it judges any, so one that is not reached can fail.
   */
  private record Blocks(Template variables, List<ImageConditions> all) {}

  private final List<Blocks> conditionsByAttestation = new ArrayList<>();
  private final @Nullable ImageConditions deny;

  EvidenceJudge(ImageCheckSpec entry, TemplateCompiler templates) {
    for (ImageCheckSpec.Attestation attestation : entry.attestations()) {
      conditionsByAttestation.add(
          new Blocks(
              templates.compile(attestation.conditionList()),
              attestation.conditions().stream()
                  .map(block -> ImageConditions.compile(block, templates))
                  .toList()));
    }
    deny =
        entry
            .deny()
            .map(block -> ImageConditions.compile(block, entry.denyMessage(), templates))
            .orElse(null);
  }

  Outcome.Single judge(
      RequiredSignatures signatures,
      Evidence evidence,
      ImageReference image,
      ImageRuleContext context) {
    ImageException unsigned = signatures.signatureProblem(evidence::answer);
    if (unsigned != null) {
      return adverse(unsigned.prefixed("failed to verify image " + image + ": "));
    }
    // Kyverno names the image by its digest once a signature has been verified.
    ImageReference named =
        signatures.wantsSignatures() && evidence.digest() != null
            ? image.withDigest(evidence.digest().toString())
            : image;
    Attestations attestations =
        new Attestations(evidence, named, context.scope().withLazy("image", () -> variable(image)));
    for (int i = 0; i < signatures.attestations().size(); i++) {
      ImageException problem = attestations.attestationProblem(signatures.attestations().get(i), i);
      if (problem != null) {
        return adverse(problem);
      }
    }
    String denial = denial(attestations.scope);
    if (denial != null) {
      return Outcome.fail("validation in verifyImages failed: " + denial);
    }
    if (signatures.attestations().isEmpty()) {
      return Outcome.pass("verified image signatures for " + image);
    }
    return Outcome.pass(
        deny == null
            ? "verified image attestations for " + named
            : "verifyImages validation is passed in " + context.rule().name() + " rule");
  }

  private @Nullable String denial(Scope scope) {
    if (deny == null) {
      return null;
    }
    try {
      return deny.messageIf(true, scope)
          .map(message -> message.isEmpty() ? "validation error: imageVerify  failed" : message)
          .orElse(null);
    } catch (EvaluationException e) {
      return "failed to check deny conditions: " + e.getMessage();
    }
  }

  private static JsonNode variable(ImageReference image) {
    return image.toJson().put("tag", image.tag()).put("digest", image.digest());
  }

  private static Outcome.Single adverse(ImageException problem) {
    return Outcome.of(problem.isRejection() ? Status.FAIL : Status.ERROR, problem.getMessage());
  }

  /** The attestations of one image. Each that has a name is a variable for what follows. */
  private final class Attestations {
    private final Evidence evidence;
    private final ImageReference image;
    private Scope scope;

    /** The answer whose statement was named last. It stays unless another is known to be newer. */
    private @Nullable Verification lastNamed;

    Attestations(Evidence evidence, ImageReference image, Scope scope) {
      this.evidence = evidence;
      this.image = image;
      this.scope = scope;
    }

    @Nullable ImageException attestationProblem(
        RequiredSignatures.Attestation attestation, int index) {
      if (attestation.type().isEmpty()) {
        return rejected(".attestations[" + index + "]: missing type");
      }
      Blocks conditions = conditionsByAttestation.get(index);
      for (Quorum<RequiredSignatures.Signer> quorum : attestation.quorums()) {
        List<ImageException> problems = new ArrayList<>();
        int passed = quorum.count(signer -> problem(signer, attestation, conditions), problems);
        if (passed < quorum.required()) {
          return ImageException.joined(problems, "; ")
              .prefixed(
                  "image attestations verification failed, verifiedCount: "
                      + passed
                      + ", requiredCount: "
                      + quorum.required()
                      + ", error: ");
        }
      }
      if (!attestation.name().isEmpty()) {
        nameNewest(attestation);
      }
      return null;
    }

    /** One attestor's old statement must not hide another's new one from what follows. */
    private void nameNewest(RequiredSignatures.Attestation attestation) {
      List<Verification> answers = new ArrayList<>(List.of(requireNonNull(lastNamed)));
      attestation
          .quorums()
          .forEach(
              quorum -> quorum.forEach(signer -> answers.add(evidence.answer(signer.check()))));
      answers.stream()
          .filter(answer -> !predicates(answer, attestation.type()).isEmpty())
          .max(Comparator.comparing(Verification::signedAt))
          .ifPresent(
              newest ->
                  scope =
                      scope.with(
                          attestation.name(), predicates(newest, attestation.type()).get(0)));
    }

    private static List<JsonNode> predicates(Verification answer, String type) {
      return answer.statements().stream()
          .filter(statement -> Json.text(statement, "predicateType").equals(type))
          .map(statement -> statement.path("predicate"))
          .toList();
    }

    private @Nullable ImageException problem(
        RequiredSignatures.Signer signer,
        RequiredSignatures.Attestation attestation,
        Blocks conditions) {
      Verification answer = evidence.answer(signer.check());
      if (answer.status() != Status.PASS) {
        return Evidence.problem(answer);
      }
      String type = attestation.type();
      List<JsonNode> predicates = predicates(answer, type);
      if (predicates.isEmpty()) {
        return rejected(signer.path() + ": attestions not found for predicate type " + type);
      }
      if (!attestation.name().isEmpty()) {
        scope = scope.with(attestation.name(), predicates.get(0));
        lastNamed = answer;
      }
      for (JsonNode predicate : predicates) {
        String unmet = unmet(conditions, predicate, type);
        if (unmet != null) {
          return rejected(signer.path() + ": " + unmet);
        }
      }
      return null;
    }

    private @Nullable String unmet(Blocks conditions, JsonNode predicate, String type) {
      if (!conditions.all.isEmpty() && !predicate.isObject()) {
        return "failed to check attestations: failed to extract predicate from statement";
      }
      Scope fields = new PredicateScope(scope, predicate);
      try {
        conditions.variables.render(fields);
      } catch (EvaluationException e) {
        return "failed to check attestations: failed to substitute variables in attestation conditions: "
            + e.getMessage();
      }

      try {
        for (ImageConditions block : conditions.all) {
          Optional<String> message = block.messageIf(false, fields);
          if (message.isPresent()) {
            return "attestation checks failed for "
                + image
                + " and predicate "
                + type
                + ": "
                + message.get();
          }
        }
        return null;
      } catch (EvaluationException e) {
        return "failed to check attestations: " + e.getMessage();
      }
    }
  }
}
