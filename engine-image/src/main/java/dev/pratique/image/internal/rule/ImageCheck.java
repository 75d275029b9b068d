package dev.pratique.image.internal.rule;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Action;
import dev.pratique.image.internal.attestor.TrustChecks;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.internal.classic.model.ImageCheckSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImagePatterns;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code verifyImages}. Immutable. */
final class ImageCheck {
  /** Whether the check is about an image. */
  enum Coverage {
    OUTSIDE,
    EXEMPT,
    COVERED
  }

  private static final List<String> OTHER_FIELDS =
      List.of("image", "imageReferences", "skipImageReferences", "validate");

  final boolean mutatesDigest;
  final boolean verifiesDigest;
  final boolean isRequired;
  final boolean usesCache;
  final boolean hasAttestors;
  final EvidenceJudge judge;

  /** What its failures do, if that is not what those of the rule do. */
  final @Nullable Action action;

  // Stands for this version of the policy in the cache, without keeping the policy alive.
  private final Object version = new Object();
  private final ImageCheckSpec spec;
  private final ImagePatterns included;
  private final Template exempt;
  private final @Nullable ImagePatterns constantExempt;
  private final Template signatures;
  private final @Nullable RequiredSignatures constantSignatures;

  ImageCheck(ImageCheckSpec spec, RuleSpec rule, TemplateCompiler templates) {
    this.spec = spec;
    Field entry = spec.source();
    mutatesDigest = spec.mutatesDigest();
    verifiesDigest = spec.verifiesDigest();
    isRequired = spec.isRequired();
    usesCache = spec.usesCache();
    hasAttestors = RequiredSignatures.areIn(spec);
    judge = new EvidenceJudge(spec, templates);
    action = ownAction(spec, rule);
    included = ImagePatterns.of(spec.references());
    exempt = templates.compile(spec.skipImageReferences().source(), rule.source());
    signatures = templates.compile(entry.rewritten(signatureFields(entry.json())), rule.source());
    JsonNode constant = exempt.constant();
    constantExempt = constant == null ? null : ImagePatterns.of(Json.texts(constant));
    constant = signatures.constant();
    constantSignatures =
        constant == null ? null : new RequiredSignatures(spec.rewritten(constant), version);
    report();
  }

  boolean includes(ImageReference image, Environment environment) {
    return included.covers(image, environment.settings().defaultRegistry());
  }

  Coverage coverage(ImageReference image, Scope scope) {
    if (!includes(image, scope.environment())) {
      return Coverage.OUTSIDE;
    }
    ImagePatterns patterns =
        constantExempt != null
            ? constantExempt
            : ImagePatterns.of(Json.texts(render(exempt, scope)));
    return hasAttestors && patterns.exempts(image) ? Coverage.EXEMPT : Coverage.COVERED;
  }

  RequiredSignatures signatures(Scope scope) {
    if (constantSignatures != null) {
      return constantSignatures;
    }
    ImageCheckSpec entry = spec.rewritten(render(signatures, scope));
    if (hasAttestors && !RequiredSignatures.areIn(entry)) {
      throw new EvaluationException("the attestor is empty once its variables are substituted");
    }
    // A digest stands in for the entry, whose keys would count against no bound in the cache.
    return new RequiredSignatures(
        entry, List.of(version, Digest.of(JsonText.bytes(entry.source().json()))));
  }

  Outcome.Single withAction(Outcome.Single outcome) {
    return action == null ? outcome : outcome.withAction(action);
  }

  private static JsonNode render(Template template, Scope scope) {
    try {
      return template.render(scope);
    } catch (EvaluationException e) {
      throw new EvaluationException("failed to substitute variables: " + e.getMessage());
    }
  }

  /** Leaves out the conditions, whose variables are only known once attestations are. */
  private static JsonNode signatureFields(JsonNode entry) {
    ObjectNode fields = Json.shallowCopy(entry).remove(OTHER_FIELDS);
    ArrayNode attestations = fields.putArray("attestations");
    for (JsonNode attestation : entry.path("attestations")) {
      attestations.add(Json.shallowCopy(attestation).remove(List.of("conditions")));
    }
    return fields;
  }

  // The rule has the action that its first entry states, or an override of it.
  private static @Nullable Action ownAction(ImageCheckSpec entry, RuleSpec rule) {
    String own = entry.failureAction().text();
    String first =
        rule.imageChecks().stream()
            .map(sibling -> sibling.failureAction().text())
            .filter(stated -> !stated.isEmpty())
            .findFirst()
            .orElse("");
    if (own.isEmpty() || own.equalsIgnoreCase(first)) {
      return null;
    }
    return own.equalsIgnoreCase("Enforce") ? Action.ENFORCE : Action.AUDIT;
  }

  private void report() {
    String type = RequiredSignatures.type(spec);
    ImageCheckSpec.DeprecatedSigner deprecated = spec.deprecatedSigner();
    TrustChecks.check(spec.attestors(), type);
    for (ImageCheckSpec.Attestation attestation : spec.attestations()) {
      TrustChecks.check(attestation.attestors(), type);
      if (attestation.attestors().isEmpty()
          && !RequiredSignatures.hasDeprecatedSigner(spec)
          && !deprecated.roots().hasContent()) {
        attestation
            .source()
            .warning(
                Code.MISSING_FIELD,
                "the attestation has no `attestors`, so anybody's satisfies it",
                "name who has to have signed it");
      }
    }

    boolean isKeyless =
        RequiredSignatures.hasDeprecatedSigner(spec) && !deprecated.key().hasContent();
    for (Field older : List.of(deprecated.roots(), deprecated.additionalExtensions())) {
      if (older.hasContent() && !isKeyless) {
        older.warning(
            Code.CONFLICTING_FIELDS,
            "`" + older.key() + "` here does not apply to `attestors` or `key`",
            "move it into a `keyless` attestor");
      }
    }
    if (isRequired && !hasAttestors) {
      spec.source()
          .warning(
              Code.MISSING_FIELD,
              "with no `attestors`, this admits a new image only if another rule verifies it",
              "set `required: false` if the rule is only to pin digests");
    }
  }
}
