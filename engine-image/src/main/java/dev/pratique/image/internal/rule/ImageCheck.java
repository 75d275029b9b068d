package dev.pratique.image.internal.rule;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Action;
import dev.pratique.image.internal.attestor.TrustChecks;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.internal.classic.model.ImageCheckSpec;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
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
  final boolean hasDemands;
  final EvidenceJudge judge;

  /** What its failures do, if that is not what those of the rule do. */
  final @Nullable Action action;

  // Stands for this version of the policy in the cache, without keeping the policy alive.
  private final Object version = new Object();
  private final List<Wildcard> included;
  private final Template exempt;
  private final @Nullable List<Wildcard> constantExempt;
  private final Template demands;
  private final @Nullable RequiredSignatures constantDemands;

  ImageCheck(ImageCheckSpec spec, Field rule, TemplateCompiler templates) {
    Field entry = spec.source();
    mutatesDigest = spec.mutatesDigest();
    verifiesDigest = spec.verifiesDigest();
    isRequired = spec.isRequired();
    usesCache = spec.usesCache();
    hasDemands = RequiredSignatures.areIn(entry.json());
    judge = new EvidenceJudge(spec, templates);
    action = ownAction(entry);
    List<String> references = new ArrayList<>(entry.get("imageReferences").texts());
    if (entry.get("image").hasContent()) {
      references.add(entry.get("image").text());
    }
    included = Wildcard.all(references);
    exempt = templates.compile(entry.get("skipImageReferences"), rule);
    demands = templates.compile(entry.rewritten(demandFields(entry.json())), rule);
    JsonNode constant = exempt.constant();
    constantExempt = constant == null ? null : Wildcard.all(Json.texts(constant));
    constant = demands.constant();
    constantDemands = constant == null ? null : new RequiredSignatures(constant, version);
    report(entry);
  }

  boolean includes(ImageReference image) {
    return Wildcard.anyMatches(included, image.reference());
  }

  Coverage coverage(ImageReference image, Scope scope) {
    if (!includes(image)) {
      return Coverage.OUTSIDE;
    }
    List<Wildcard> patterns =
        constantExempt != null ? constantExempt : Wildcard.all(Json.texts(render(exempt, scope)));
    return hasDemands && Wildcard.anyMatches(patterns, image.reference())
        ? Coverage.EXEMPT
        : Coverage.COVERED;
  }

  RequiredSignatures demands(Scope scope) {
    if (constantDemands != null) {
      return constantDemands;
    }
    JsonNode entry = render(demands, scope);
    if (hasDemands && !RequiredSignatures.areIn(entry)) {
      throw new EvaluationException("the attestor is empty once its variables are substituted");
    }
    // A digest stands in for the entry, whose keys would count against no bound in the cache.
    return new RequiredSignatures(entry, List.of(version, Digest.of(JsonText.bytes(entry))));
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
  private static JsonNode demandFields(JsonNode entry) {
    ObjectNode fields = Json.shallowCopy(entry).remove(OTHER_FIELDS);
    ArrayNode attestations = fields.putArray("attestations");
    for (JsonNode attestation : entry.path("attestations")) {
      attestations.add(Json.shallowCopy(attestation).remove(List.of("conditions")));
    }
    return fields;
  }

  // The rule has the action that its first entry states, or an override of it.
  private static @Nullable Action ownAction(Field entry) {
    String own = entry.get("failureAction").text();
    String first =
        entry.parent().elements().stream()
            .map(sibling -> sibling.get("failureAction").text())
            .filter(stated -> !stated.isEmpty())
            .findFirst()
            .orElse("");
    if (own.isEmpty() || own.equalsIgnoreCase(first)) {
      return null;
    }
    return own.equalsIgnoreCase("Enforce") ? Action.ENFORCE : Action.AUDIT;
  }

  private void report(Field entry) {
    String type = RequiredSignatures.type(entry.json());
    TrustChecks.check(entry.get("attestors"), type);
    for (Field attestation : entry.get("attestations").elements()) {
      TrustChecks.check(attestation.get("attestors"), type);
      if (!attestation.get("attestors").hasContent()
          && !RequiredSignatures.hasOlderAttestor(entry.json())
          && !entry.get("roots").hasContent()) {
        attestation.warning(
            Code.MISSING_FIELD,
            "the attestation has no `attestors`, so anybody's satisfies it",
            "name who has to have signed it");
      }
    }

    boolean isKeyless =
        RequiredSignatures.hasOlderAttestor(entry.json()) && !entry.get("key").hasContent();
    for (Field older : List.of(entry.get("roots"), entry.get("additionalExtensions"))) {
      if (older.hasContent() && !isKeyless) {
        older.warning(
            Code.CONFLICTING_FIELDS,
            "`" + older.key() + "` here does not apply to `attestors` or `key`",
            "move it into a `keyless` attestor");
      }
    }
    if (isRequired && !hasDemands) {
      entry.warning(
          Code.MISSING_FIELD,
          "with no `attestors`, this admits a new image only if another rule verifies it",
          "set `required: false` if the rule is only to pin digests");
    }
  }
}
