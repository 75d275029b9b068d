package dev.pratique.image.internal.rule;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Action;
import dev.pratique.Explanation;
import dev.pratique.Status;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.verify.Evidence;
import dev.pratique.image.internal.verify.Inquiry;
import dev.pratique.image.internal.verify.Inspector;
import dev.pratique.image.internal.verify.Occasion;
import dev.pratique.internal.environment.Trace;
import dev.pratique.internal.patch.JsonPatch;
import dev.pratique.internal.rule.Outcome;
import dev.pratique.internal.rule.RuleContext;
import dev.pratique.internal.value.ImageReference;
import dev.pratique.internal.value.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The mutating pass of one rule on one request: it verifies images, and pins what it verified. */
final class VerifyPass {
  private final Inspector inspector;
  private final RuleContext context;
  private final Occasion occasion;
  private final Ledger ledger;
  private final Map<ImageCheck, Demands> demands = new HashMap<>();
  private final Map<ImageReference, Digest> digests = new HashMap<>();
  private final Map<String, String> pins = new LinkedHashMap<>();
  private final List<Outcome> outcomes = new ArrayList<>();
  private boolean annotates;

  VerifyPass(Inspector inspector, RuleContext context) {
    this.inspector = inspector;
    this.context = context;
    this.occasion = Occasion.of(context.environment());
    this.ledger = Ledger.of(context);
  }

  Outcome run(List<Target> targets) {
    // All inquiries start before any is waited for, so that they run side by side.
    Map<Target, Supplier<Evidence>> pending = new HashMap<>();
    Map<List<Object>, Supplier<Evidence>> started = new HashMap<>();
    for (Target target : targets) {
      if (isNew(target) && (target.needsVerifying() || target.needsPinning())) {
        pending.put(
            target,
            started.computeIfAbsent(
                List.of(target.check(), target.image()),
                key -> inquire(target, target.image(), caching(target.check()))));
      }
    }
    for (Target target : targets) {
      if (isNew(target)) {
        Supplier<Evidence> evidence = pending.get(target);
        examine(target, evidence == null ? null : consistent(target, evidence.get()));
      } else {
        leave(target);
      }
    }
    if (annotates || !pins.isEmpty()) {
      int last = outcomes.size() - 1;
      outcomes.set(last, outcomes.get(last).withPatched(patched()));
    }
    return Outcome.all(outcomes);
  }

  private static boolean isNew(Target target) {
    return target.treatment() == Update.Treatment.NEW
        && target.coverage() != ImageCheck.Coverage.OUTSIDE;
  }

  private void leave(Target target) {
    ImageReference image = target.image();
    if (target.coverage() == ImageCheck.Coverage.OUTSIDE) {
      if (target.check().hasDemands) {
        outcomes.add(skipped(image));
      }
    } else if (target.treatment() == Update.Treatment.TAG_KEPT) {
      outcomes.add(
          Outcome.skip("image " + image + " is unchanged, and pinning it would start a rollout"));
    } else {
      trace("%v is unchanged and the rule applied to the old object", image);
      if (target.needsVerifying()) {
        ledger.annotate(image.reference(), Status.PASS);
        ledger.defer(image.reference(), () -> verifiesNow(target));
      }
    }
  }

  private boolean verifiesNow(Target target) {
    Evidence evidence = inquire(target, target.image(), caching(target.check())).get();
    return judge(target, evidence).status() == Status.PASS;
  }

  private void examine(Target target, @Nullable Evidence evidence) {
    ImageCheck check = target.check();
    ImageReference image = target.image();
    Outcome outcome = null;
    if (target.coverage() == ImageCheck.Coverage.EXEMPT) {
      outcome = skipped(image).withAction(Action.WARN);
    } else if (check.hasDemands) {
      outcome = check.withAction(judge(target, requireNonNull(evidence)));
    }
    Digest digest = evidence == null ? null : evidence.digest();
    ImageReference resolved = digest == null ? image : image.withDigest(digest.toString());
    boolean pinned = target.needsPinning() && pin(target, requireNonNull(evidence));
    if (outcome != null) {
      ledger.record(check, outcome, List.of(image.reference(), resolved.reference()));
      ledger.annotate((pinned ? resolved : image).reference(), outcome.status());
      annotates = true;
      outcomes.add(outcome);
    } else if (pinned) {
      outcomes.add(Outcome.pass("mutated image digest"));
    }
  }

  private Outcome judge(Target target, Evidence evidence) {
    ImageCheck check = target.check();
    Outcome outcome = check.judge.judge(demands(check), evidence, target.image(), context);
    if (outcome.status() == Status.PASS) {
      if (evidence.isCached()) {
        trace("the signatures of %v are known from the cache", target.image());
      }
      return outcome;
    }
    if (evidence.isCached()) {
      // A newer attestation may meet the conditions that the cached ones do not.
      ImageReference exact = target.image().withDigest(String.valueOf(evidence.digest()));
      return judge(target, inquire(target, exact, Inspector.Caching.REFRESH).get());
    }
    return outcome.withViolations(List.of(new ImageViolation(target, outcome.message())));
  }

  /** Makes all checks speak of one digest, should the tag move between their inquiries. */
  private Evidence consistent(Target target, Evidence evidence) {
    Digest found = evidence.digest();
    if (found == null) {
      return evidence;
    }
    Digest first = digests.computeIfAbsent(target.image(), image -> found);
    return first.equals(found)
        ? evidence
        : inquire(target, target.image().withDigest(first.toString()), caching(target.check()))
            .get();
  }

  private boolean pin(Target target, Evidence evidence) {
    ImageReference image = target.image();
    if (evidence.digest() == null) {
      String reason = requireNonNull(evidence.unresolved()).getMessage();
      outcomes.add(
          target
              .check()
              .withAction(
                  Outcome.error(
                      "failed to update digest: failed to fetch image reference: "
                          + image
                          + ", error: "
                          + reason)));
      return false;
    }
    // A field from which a `jmesPath` cut the image out keeps its own form.
    String written = context.resource().at(target.found().pointer()).asText();
    String name = written.equals(target.found().text()) ? image.reference() : written;
    pins.put(target.found().pointer(), name + "@" + evidence.digest());
    return true;
  }

  private JsonNode patched() {
    ArrayNode operations = Json.array();
    pins.forEach(
        (pointer, image) ->
            operations.addObject().put("op", "replace").put("path", pointer).put("value", image));
    JsonNode resource =
        JsonPatch.of(operations)
            .apply(
                context.resource(), JsonPatch.Dialect.API_SERVER, context.environment().budget());
    return annotates
        ? Json.with(
            resource,
            List.of("metadata", "annotations", Ledger.ANNOTATION),
            TextNode.valueOf(ledger.annotationValue()))
        : resource;
  }

  private Supplier<Evidence> inquire(
      Target target, ImageReference image, Inspector.Caching caching) {
    Inquiry inquiry = demands(target.check()).inquiry();
    return inspector.start(
        target.needsVerifying() ? inquiry : Inquiry.ofDigest(inquiry.credentials()),
        image,
        caching,
        occasion);
  }

  private Demands demands(ImageCheck check) {
    return demands.computeIfAbsent(check, key -> check.demands(context.scope()));
  }

  private Inspector.Caching caching(ImageCheck check) {
    if (!check.usesCache) {
      return Inspector.Caching.NONE;
    }
    return context.environment().options().isBackgroundScan()
        ? Inspector.Caching.REFRESH
        : Inspector.Caching.USE;
  }

  private Outcome skipped(ImageReference image) {
    return Outcome.skip(
        "skipping image reference image "
            + image
            + ", policy "
            + context.rule().policy().name()
            + " ruleName "
            + context.rule().name());
  }

  private void trace(String sentence, ImageReference image) {
    Trace trace = context.environment().trace();
    if (trace.isOn()) {
      trace.step(Explanation.Kind.IMAGE, sentence, TextNode.valueOf(image.reference()));
    }
  }
}
