package dev.pratique.image.internal.rule;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Action;
import dev.pratique.image.internal.attestor.AttestorChecks;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.internal.budget.EvaluationException;
import dev.pratique.internal.rule.Outcome;
import dev.pratique.internal.syntax.Code;
import dev.pratique.internal.syntax.Field;
import dev.pratique.internal.value.ImageReference;
import dev.pratique.internal.value.Json;
import dev.pratique.internal.value.JsonText;
import dev.pratique.internal.value.Wildcard;
import dev.pratique.internal.variable.Scope;
import dev.pratique.internal.variable.Template;
import dev.pratique.internal.variable.TemplateCompiler;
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

  private record Patterns(List<Wildcard> included, List<Wildcard> exempt) {
    static Patterns of(JsonNode entry) {
      List<String> included = new ArrayList<>(Json.texts(entry.path("imageReferences")));
      if (!Json.text(entry, "image").isEmpty()) {
        included.add(Json.text(entry, "image"));
      }
      return new Patterns(
          Wildcard.all(included), Wildcard.all(Json.texts(entry.path("skipImageReferences"))));
    }
  }

  private static final List<String> PATTERN_FIELDS =
      List.of("image", "imageReferences", "skipImageReferences");

  final boolean mutatesDigest;
  final boolean verifiesDigest;
  final boolean isRequired;
  final boolean usesCache;
  final boolean hasDemands;
  final Judge judge;

  /** What its failures do, if that is not what those of the rule do. */
  final @Nullable Action action;

  // Stands for this version of the policy in the cache, without keeping the policy alive.
  private final Object version = new Object();
  private final Template patterns;
  private final @Nullable Patterns constantPatterns;
  private final Template demands;
  private final @Nullable Demands constantDemands;

  ImageCheck(Field entry, Field rule, TemplateCompiler templates) {
    mutatesDigest = entry.get("mutateDigest").booleanOr(true);
    verifiesDigest = entry.get("verifyDigest").booleanOr(true);
    isRequired = entry.get("required").booleanOr(true);
    usesCache = entry.get("useCache").booleanOr(true);
    hasDemands = Demands.areIn(entry.json());
    judge = new Judge(entry, templates);
    action = ownAction(entry);
    patterns =
        templates.compile(
            entry.rewritten(Json.shallowCopy(entry.json()).retain(PATTERN_FIELDS)), rule);
    demands = templates.compile(entry.rewritten(demandFields(entry.json())), rule);
    JsonNode constant = patterns.constant();
    constantPatterns = constant == null ? null : Patterns.of(constant);
    constant = demands.constant();
    constantDemands = constant == null ? null : new Demands(constant, version);
    report(entry);
  }

  /** Returns whether the check may be about an image, without reading any variable. */
  boolean mayCover(ImageReference image) {
    return constantPatterns == null
        || Wildcard.anyMatches(constantPatterns.included, image.reference());
  }

  Coverage coverage(ImageReference image, Scope scope) {
    Patterns known =
        constantPatterns != null ? constantPatterns : Patterns.of(render(patterns, scope));
    if (!Wildcard.anyMatches(known.included, image.reference())) {
      return Coverage.OUTSIDE;
    }
    return hasDemands && Wildcard.anyMatches(known.exempt, image.reference())
        ? Coverage.EXEMPT
        : Coverage.COVERED;
  }

  Demands demands(Scope scope) {
    if (constantDemands != null) {
      return constantDemands;
    }
    JsonNode entry = render(demands, scope);
    if (hasDemands && !Demands.areIn(entry)) {
      throw new EvaluationException("the attestor is empty once its variables are substituted");
    }
    // A digest stands in for the entry, whose keys would count against no bound in the cache.
    return new Demands(entry, List.of(version, Digest.of(JsonText.bytes(entry))));
  }

  Outcome withAction(Outcome outcome) {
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
    ObjectNode fields = Json.shallowCopy(entry).remove(PATTERN_FIELDS);
    fields.remove("validate");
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
    String type = Demands.type(entry.json());
    AttestorChecks.check(entry.get("attestors"), type);
    for (Field attestation : entry.get("attestations").elements()) {
      AttestorChecks.check(attestation.get("attestors"), type);
    }
    if (isRequired && !hasDemands) {
      entry.warning(
          Code.MISSING_FIELD,
          "with no `attestors`, this admits a new image only if another rule verifies it",
          "set `required: false` if the rule is only to pin digests");
    }
  }
}
