package dev.pratique.image.internal.rule;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Operation;
import dev.pratique.internal.classic.image.ImageExtractor;
import dev.pratique.internal.classic.image.ImageRuleContext;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.extension.image.FoundImage;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an UPDATE leaves as it was. Both passes go by this, so that neither refuses an object which
 * the other has left alone. Not thread-safe.
 */
final class UnchangedImages {
  /** What is done about one image under one check. */
  enum Treatment {
    /** Verified and pinned, as on creation. */
    NEW,
    /** Admitted as it is: the rule applied to it before. */
    CARRIED_OVER,
    /** Skipped: it lacks its digest, but pinning it would start a rollout. */
    TAG_KEPT
  }

  private final ImageRuleContext context;
  private final ImageExtractor extractor;
  private final @Nullable JsonNode old;
  private @Nullable List<FoundImage> oldImages;
  private @Nullable Scope oldScope;

  UnchangedImages(ImageRuleContext context, ImageExtractor extractor) {
    this.context = context;
    this.extractor = extractor;
    this.old =
        context.subject().operation() == Operation.UPDATE
            ? context.subject().request().oldObject()
            : null;
  }

  Treatment treatment(ImageCheck check, FoundImage found, ImageCheck.Coverage coverage) {
    if (old == null || !wasThere(old, found) || !wasCheckedAlike(check, found, coverage)) {
      return Treatment.NEW;
    }
    if (!found.image().digest().isEmpty() || !check.verifiesDigest) {
      return Treatment.CARRIED_OVER;
    }
    return Json.equal(workload(old), workload(context.resource()))
        ? Treatment.TAG_KEPT
        : Treatment.NEW;
  }

  private boolean wasThere(JsonNode before, FoundImage found) {
    if (oldImages == null) {
      try {
        oldScope = context.scopeOfOldObject();
        oldImages = oldScope != null ? extractor.extract(before, context.environment()) : List.of();
      } catch (EvaluationException e) {
        oldImages = List.of();
      }
    }
    return oldImages.stream()
        .anyMatch(
            earlier ->
                earlier.text().equals(found.text())
                    && earlier.key().equals(found.key())
                    && earlier.group().equals(found.group()));
  }

  // A label that feeds `skipImageReferences` or an attestor changes what is asked of an image.
  private boolean wasCheckedAlike(
      ImageCheck check, FoundImage found, ImageCheck.Coverage coverage) {
    Scope then = requireNonNull(oldScope);
    try {
      return check.coverage(found.image(), then) == coverage
          && (coverage == ImageCheck.Coverage.EXEMPT
              || signatures(check, then).equals(signatures(check, context.scope())));
    } catch (EvaluationException e) {
      return false;
    }
  }

  // A ConfigMap of keys that is down for both objects alike must not hold up the update.
  private static Optional<Object> signatures(ImageCheck check, Scope scope) {
    try {
      return Optional.of(check.signatures(scope).plan().key());
    } catch (EvaluationException e) {
      return Optional.empty();
    }
  }

  private static JsonNode workload(JsonNode resource) {
    ObjectNode rest = without(resource, "metadata", "status");
    return resource.path("spec").isObject()
        ? rest.set("spec", without(resource.get("spec"), "replicas"))
        : rest;
  }

  private static ObjectNode without(JsonNode object, String... fields) {
    return Json.shallowCopy(object).remove(List.of(fields));
  }
}
