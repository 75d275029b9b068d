package dev.pratique.cel.internal.policy.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Action;
import dev.pratique.Operation;
import dev.pratique.Policy;
import dev.pratique.cel.internal.language.References;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.match.PodReferences;
import dev.pratique.cel.internal.policy.model.CommonSpec;
import dev.pratique.cel.internal.policy.model.ImageValidatingSpec;
import dev.pratique.cel.internal.policy.run.AuditAnnotations;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.PartialException;
import dev.pratique.cel.internal.policy.validate.Validations;
import dev.pratique.internal.extension.ImageService;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an ImageValidatingPolicy does in the mutating and in the validating call.
 *
 * <p>Both calls have to agree on which images are <em>new</em>, or an object stored with a bare tag
 * could never be updated again. An image is carried over, and so not new, when an update keeps it
 * in the same container and the policy applied to the old object too. Only new images are pinned,
 * need a digest and are {@code required} to be verified. The validations see all matched images. An
 * update that brings no new one is not denied by a validation that the old object breaks in the
 * same fields. If the validations read nothing of the request but its images, they are bound to
 * give the same answer for both objects, so they are not run and no registry is asked. Immutable.
 */
public final class ImageValidatingPolicy {
  private static final Outcome.Single PASS = Outcome.pass("success");
  private static final Outcome.Single EXISTING_VIOLATION =
      Outcome.skip("the update changes no image, and the old object does not pass either");
  private static final Outcome.Single UNCHANGED = Outcome.skip("the update changes no image");
  private static final Outcome.Single TERMINATING =
      Outcome.skip("the update only takes finalizers off an object that is being deleted");

  private static final Set<String> OF_THE_REQUEST =
      Set.of("object", "oldObject", "request", "authorizer");

  private final Autogen autogen;
  private final ImageSettings settings;
  private final Conditions conditions;
  private final Validations validations;
  private final AuditAnnotations annotations;
  private final boolean verifyDigest;
  private final boolean required;
  private final boolean readsRequest;

  /** The service is missing only after that has been reported. */
  public ImageValidatingPolicy(
      ImageValidatingSpec spec,
      Autogen autogen,
      ExpressionCompiler base,
      Optional<ImageService> service) {
    CommonSpec common = spec.validating().common();
    ExpressionCompiler compiler =
        autogen
            .redirecting(base.extending(ImageRun::forValidations), PodReferences.SPEC_AND_METADATA)
            .withVariables(common.variables());
    this.autogen = autogen;
    this.settings =
        ImageSettings.compile(spec, compiler, base.extending(ImageRun::forReferences), service);
    this.conditions = new Conditions(common.matchConditions(), compiler);
    this.validations = new Validations(spec.validating().validations(), compiler);
    this.annotations = new AuditAnnotations(common.auditAnnotations(), compiler);
    this.verifyDigest = spec.verifyDigest();
    this.required = spec.required();
    this.readsRequest =
        spec.deciding().stream()
            .flatMap(each -> References.free(each.text()).stream())
            .anyMatch(use -> OF_THE_REQUEST.contains(use.path().get(0)));
  }

  /** Adds its digest to each new image of a container that has none. */
  public Outcome pinDigests(RuleContext context) {
    ImageRun run = autogen.aim(new ImageRun(context, settings));
    List<ImageUse> unpinned;
    try {
      if (!conditions.hold(run)) {
        return Outcome.none();
      }
      unpinned =
          newImages(run, runOnOldObject(context)).stream()
              .filter(use -> !use.hasDigest() && !use.pointer().isEmpty())
              .toList();
    } catch (CelException e) {
      // The validating call meets the same error, and reports it.
      return Outcome.none();
    }
    if (unpinned.isEmpty()) {
      return Outcome.none();
    }
    JsonNode pinned = context.resource().deepCopy();
    for (ImageUse use : unpinned) {
      try {
        // The name stays as written, so that it goes on matching the same references.
        ((ObjectNode) pinned.at(use.pointer()))
            .put("image", use.image() + "@" + run.session().resolveDigest(use.image()));
      } catch (EvaluationException e) {
        return Outcome.error(
            "failed to update digest: failed to resolve digest for image "
                + use.image()
                + ": "
                + e.getMessage());
      }
    }
    return Outcome.unlistedPatch(pinned);
  }

  /** Checks the digests, then the validations, then that each new image has been verified. */
  public Outcome validate(RuleContext context) {
    if (context.subject().operation() == Operation.DELETE) {
      return Outcome.none();
    }
    ImageRun run = autogen.aim(new ImageRun(context, settings));
    try {
      Outcome unmatched = conditions.check(run, Outcome.none());
      if (unmatched != null) {
        return unmatched;
      }
      return context.subject().releasesObject() ? TERMINATING : check(run, runOnOldObject(context));
    } catch (CelException e) {
      return Outcome.error("failed to evaluate policy: " + e.getMessage());
    }
  }

  private Outcome check(ImageRun run, @Nullable ImageRun old) {
    List<ImageUse> added = newImages(run, old);
    if (old != null
        && added.isEmpty()
        && !readsRequest
        && !run.matchedImages().isEmpty()
        && run.context().action() == Action.ENFORCE) {
      return UNCHANGED;
    }
    for (ImageUse use : added) {
      if (verifyDigest && !use.hasDigest()) {
        return Outcome.fail("image " + use.image() + " does not have a digest");
      }
    }
    boolean isExcused = false;
    for (Validations.Breach breach = validations.firstBreach(run, 0);
        breach != null;
        breach = validations.firstBreach(run, breach.index() + 1)) {
      boolean mayBeExcused = added.isEmpty() && run.context().action() == Action.ENFORCE;
      if (!mayBeExcused || old == null || !existedBefore(breach, run, old)) {
        return annotations.addTo(validations.failure(breach, run), run);
      }
      isExcused = true;
    }
    if (isExcused) {
      return EXISTING_VIOLATION;
    }
    Outcome passed = annotations.addTo(PASS, run);
    return required && !added.isEmpty() ? onceAllHaveRun(passed, added, run.context()) : passed;
  }

  /** An old violation excuses only itself: each field that offends now must have done so before. */
  private boolean existedBefore(Validations.Breach breach, ImageRun run, ImageRun old) {
    Validations.Breach before = validations.breachAt(breach.index(), old);
    return before != null
        && (before.error() == null) == (breach.error() == null)
        && Set.copyOf(validations.culprits(breach.index(), old))
            .containsAll(validations.culprits(breach.index(), run));
  }

  private static Outcome onceAllHaveRun(
      Outcome passed, List<ImageUse> images, RuleContext context) {
    VerifiedImages verified = VerifiedImages.of(context);
    Policy policy = context.rule().policy();
    return new Outcome.Deferred(
        () ->
            images.stream()
                .flatMap(use -> verified.objection(policy, use.image()).stream())
                .findFirst()
                .<Outcome>map(Outcome::fail)
                .orElse(passed));
  }

  /** Returns the matched images that are neither carried over nor listed by an exception. */
  private static List<ImageUse> newImages(ImageRun run, @Nullable ImageRun old) {
    Set<List<String>> carried = new HashSet<>();
    if (old != null) {
      old.matchedImages().forEach(use -> carried.add(use.identity()));
    }
    List<String> excepted = run.excepted(PartialException::images);
    return run.matchedImages().stream()
        .filter(use -> !carried.contains(use.identity()) && !excepted.contains(use.image()))
        .toList();
  }

  /**
   * Returns a run with the old object as {@code object}, if this is an update and the policy
   * applied to that.
   */
  private @Nullable ImageRun runOnOldObject(RuleContext context) {
    Subject subject = context.subject();
    if (subject.operation() != Operation.UPDATE || !autogen.matcher().selectedOldObject(subject)) {
      return null;
    }
    ImageRun old =
        autogen.aim(
            new ImageRun(
                context
                    .about(subject.withResource(subject.request().oldResource().orElseThrow()))
                    .withExemptions(context.exemptions()),
                settings));
    try {
      if (!conditions.hold(old)) {
        return null;
      }
      old.matchedImages();
      return old;
    } catch (CelException e) {
      return null;
    }
  }
}
