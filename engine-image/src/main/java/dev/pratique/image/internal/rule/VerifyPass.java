package dev.pratique.image.internal.rule;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Action;
import dev.pratique.Explanation;
import dev.pratique.Phase;
import dev.pratique.Status;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.host.RegistryAccess;
import dev.pratique.image.internal.host.Requester;
import dev.pratique.image.internal.verify.Evidence;
import dev.pratique.image.internal.verify.ImageVerifier;
import dev.pratique.image.internal.verify.VerificationPlan;
import dev.pratique.internal.classic.image.ImageRuleContext;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.patch.JsonPatch;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The mutating pass of one rule on one request: it verifies images, and pins what it verified. */
final class VerifyPass {
  private final ImageVerifier verifier;
  private final ImageRuleContext context;

  private final ImageFindings findings;
  private final Map<ImageCheck, RequiredSignatures> signatures = new HashMap<>();

  private final Map<String, String> pins = new LinkedHashMap<>();
  private final List<Outcome.Single> outcomes = new ArrayList<>();
  private boolean annotates;

  VerifyPass(ImageVerifier verifier, ImageRuleContext context) {
    this.verifier = verifier;
    this.context = context;

    this.findings = ImageFindings.of(context);
  }

  /** Starts all verifications before any is waited for, so that they run side by side. */
  Map<CheckedImage, Supplier<Evidence>> start(List<CheckedImage> targets) {
    Map<CheckedImage, Supplier<Evidence>> pending = new HashMap<>();
    for (CheckedImage target : targets) {
      if (isNew(target) && (target.needsVerifying() || target.needsPinning())) {
        ImageVerifier.Caching caching = caching(target.check());
        pending.put(
            target,
            findings.verification(
                List.of(
                    plan(target).key(),
                    requester(target).access(),
                    findings.submitted(target.found()),
                    caching),
                () -> verify(target, target.found().image(), caching)));
      }
    }
    return pending;
  }

  Outcome run(List<CheckedImage> targets) {
    Map<CheckedImage, Supplier<Evidence>> pending = start(targets);
    for (CheckedImage target : targets) {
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
      notePins(targets);
    }
    return Outcome.all(outcomes);
  }

  private static boolean isNew(CheckedImage target) {
    return target.treatment() == UnchangedImages.Treatment.NEW
        && target.coverage() != ImageCheck.Coverage.OUTSIDE;
  }

  private void leave(CheckedImage target) {
    ImageReference image = target.image();
    if (target.coverage() == ImageCheck.Coverage.OUTSIDE) {
      if (target.check().hasAttestors) {
        outcomes.add(skipped(image));
      }
    } else if (target.treatment() == UnchangedImages.Treatment.TAG_KEPT) {
      outcomes.add(
          Outcome.skip("image " + image + " is unchanged, and pinning it would start a rollout"));
    } else {
      trace("%v is unchanged and the rule applied to the old object", image);
      if (target.needsVerifying()) {
        findings.annotations().add(context.rule(), image.reference(), Status.PASS);
        findings.defer(context.rule().policy(), image.reference(), () -> verifiesNow(target));
      }
    }
  }

  private boolean verifiesNow(CheckedImage target) {
    Evidence evidence = verify(target, target.found().image(), caching(target.check())).get();
    return judge(target, evidence).status() == Status.PASS;
  }

  private void examine(CheckedImage target, @Nullable Evidence evidence) {
    ImageCheck check = target.check();
    ImageReference image = target.image();
    Outcome.Single outcome = null;
    if (target.coverage() == ImageCheck.Coverage.EXEMPT) {
      outcome = skipped(image).withAction(Action.WARN);
    } else if (check.hasAttestors) {
      outcome = check.withAction(judge(target, requireNonNull(evidence)));
      if (outcome.status() != Status.PASS && wasSkippedByTag(target)) {
        outcome = skipped(image);
      }
    }
    Digest digest = evidence == null ? null : evidence.digest();
    ImageReference resolved =
        digest == null ? target.found().image() : image.withDigest(digest.toString());
    boolean pinned = target.needsPinning() && pin(target, requireNonNull(evidence));
    if (outcome != null) {
      findings.record(
          context.rule().policy(),
          check,
          outcome,
          List.of(image.reference(), resolved.reference()));
      findings
          .annotations()
          .add(context.rule(), (pinned ? resolved : image).reference(), outcome.status());
      annotates = true;
      outcomes.add(outcome);
    } else if (pinned) {
      outcomes.add(Outcome.pass("mutated image digest"));
    }
  }

  /**
   * Returns whether a validating call has before it an image that the mutating one skipped for its
   * tag, and pinned. Anybody can write that tag before any digest, so the registry has to confirm
   * it.
   */
  private boolean wasSkippedByTag(CheckedImage target) {
    ImageReference tagged = target.image().withDigest("");
    if (isMutatingCall()
        || tagged.tag().isEmpty()
        || target.check().coverage(tagged, context.scope()) != ImageCheck.Coverage.EXEMPT) {
      return false;
    }

    Digest digest =
        verifier
            .start(
                VerificationPlan.DIGEST_ONLY, tagged, ImageVerifier.Caching.NONE, requester(target))
            .get()
            .digest();
    return digest != null && digest.toString().equals(target.image().digest());
  }

  private Outcome.Single judge(CheckedImage target, Evidence evidence) {
    ImageCheck check = target.check();
    evidence.explain(target.image(), context.environment().trace());
    Outcome.Single outcome =
        check.judge.judge(signatures(check), evidence, target.image(), context);
    if (outcome.status() == Status.PASS) {

      return outcome;
    }
    if (evidence.isCached()) {
      // A newer attestation may meet the conditions that the cached ones do not.
      ImageReference exact = target.image().withDigest(String.valueOf(evidence.digest()));
      return judge(target, verify(target, exact, ImageVerifier.Caching.REFRESH).get());
    }
    return outcome.withViolations(List.of(new ImageViolation(target, outcome.message())));
  }

  /** Makes all checks speak of one digest, should the tag move between their verifications. */
  private Evidence consistent(CheckedImage target, Evidence evidence) {
    ImageReference image = target.found().image();
    ImageReference submitted = findings.submitted(target.found());
    Digest found = evidence.digest();
    if (image.equals(submitted)) {
      if (found == null) {
        return evidence;
      }
      image = image.withDigest(findings.settle(submitted, found).toString());
    }
    return image.digest().equals(String.valueOf(found))
        ? evidence
        : verify(target, image, caching(target.check())).get();
  }

  private boolean pin(CheckedImage target, Evidence evidence) {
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
    if (!target.found().image().digest().isEmpty()) {
      return true;
    }
    // A field from which a `jmesPath` cut the image out keeps its own form.
    String written = context.resource().at(target.found().pointer()).asText();
    String name = written.equals(target.found().text()) ? image.reference() : written;
    pins.put(target.found().pointer(), name + "@" + evidence.digest());
    return true;
  }

  // A validating call drops the patch, so its later rules meet the images unpinned.
  private void notePins(List<CheckedImage> targets) {
    for (CheckedImage target : targets) {
      if (isMutatingCall() && pins.containsKey(target.found().pointer())) {
        findings.notePin(target.found(), context.rule().policy());
      }
    }
  }

  private boolean isMutatingCall() {
    return context.environment().options().phases().contains(Phase.MUTATE);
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
    return annotates ? findings.annotations().writeTo(resource) : resource;
  }

  private Supplier<Evidence> verify(
      CheckedImage target, ImageReference image, ImageVerifier.Caching caching) {
    return verifier.start(plan(target), image, caching, requester(target));
  }

  private Requester requester(CheckedImage target) {
    RegistryAccess access =
        RegistryAccess.of(
            context.rule().policy().namespace(), signatures(target.check()).credentials());
    return Requester.of(
        access.withSecretsOf(context.resource(), context.subject().namespace()),
        context.environment());
  }

  private VerificationPlan plan(CheckedImage target) {
    return target.needsVerifying()
        ? signatures(target.check()).plan()
        : VerificationPlan.DIGEST_ONLY;
  }

  private RequiredSignatures signatures(ImageCheck check) {
    return signatures.computeIfAbsent(check, key -> check.signatures(context.scope()));
  }

  private ImageVerifier.Caching caching(ImageCheck check) {
    if (!check.usesCache) {
      return ImageVerifier.Caching.NONE;
    }
    return context.environment().options().isBackgroundScan()
        ? ImageVerifier.Caching.REFRESH
        : ImageVerifier.Caching.USE;
  }

  private Outcome.Single skipped(ImageReference image) {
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
