package dev.pratique.image.internal.rule;

import dev.pratique.EvaluationOptions;
import dev.pratique.Operation;
import dev.pratique.Phase;
import dev.pratique.Status;
import dev.pratique.image.internal.verify.ImageVerifier;
import dev.pratique.internal.classic.image.ImageExtractor;
import dev.pratique.internal.classic.image.ImageRule;
import dev.pratique.internal.classic.image.ImageRuleContext;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.image.FoundImage;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImageReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rule with {@code verifyImages}. Immutable. */
public final class VerifyImagesRule implements ImageRule {
  private static final Outcome RELEASED =
      Outcome.skip("the resource is being deleted, and the request changes none of its content");

  private final ImageVerifier verifier;
  private final ImageExtractor extractor;
  private final boolean hasExtractors;
  private final List<ImageCheck> checks;

  public VerifyImagesRule(RuleSpec rule, TemplateCompiler templates, ImageVerifier verifier) {
    this.verifier = verifier;
    this.extractor = ImageExtractor.compile(rule.imageExtractors(), templates);
    this.hasExtractors = !rule.imageExtractors().isEmpty();
    this.checks =
        rule.imageChecks().stream().map(entry -> new ImageCheck(entry, rule, templates)).toList();
  }

  private boolean concerns(ImageRuleContext context) {
    if (context.subject().operation() == Operation.DELETE) {
      return false;
    }
    try {
      return !candidates(context).isEmpty();
    } catch (EvaluationException e) {
      // Evaluating reports a malformed image, unless the object is on its way out.
      return true;
    }
  }

  // Not even a precondition whose data source is down may hold up a deletion.
  @Override
  public @Nullable Outcome settledEarly(ImageRuleContext context) {
    if (!concerns(context)) {
      return Outcome.none();
    }
    return context.subject().releasesObject() ? RELEASED : null;
  }

  @Override
  public Scope bind(Scope scope, RuleContext context) {
    return hasExtractors
        ? scope.withLazy(
            "images", () -> extractor.variable(context.resource(), context.environment()))
        : scope;
  }

  @Override
  public void anticipate(ImageRuleContext context) {
    new VerifyPass(verifier, context).start(targets(candidates(context), context));
  }

  @Override
  public Outcome evaluate(ImageRuleContext context) {

    List<FoundImage> images;
    try {
      images = candidates(context);
    } catch (EvaluationException e) {
      // As an error, one malformed image would get the others admitted under failure policy
      // `Ignore`.
      return Outcome.of(
          context.isMutating() ? Status.ERROR : Status.FAIL,
          "failed to extract images: " + e.getMessage());
    }
    List<CheckedImage> targets = targets(images, context);

    return context.isMutating() ? verify(targets, context) : validate(targets, context);
  }

  private Outcome verify(List<CheckedImage> targets, ImageRuleContext context) {
    try {
      return new VerifyPass(verifier, context).run(targets);
    } catch (AbortException | EvaluationException e) {
      ImageFindings.of(context).noteTrouble(this, String.valueOf(e.getMessage()));
      throw e;
    }
  }

  private Outcome validate(List<CheckedImage> targets, ImageRuleContext context) {
    Outcome outcome = new ValidatePass(context).run(targets);
    String trouble = ImageFindings.of(context).trouble(this);
    // A validating call on its own drops the results of the verification that it ran.
    EvaluationOptions options = context.environment().options();
    boolean unreported = !options.phases().contains(Phase.MUTATE) && !options.isBackgroundScan();
    return trouble != null && unreported && !(outcome instanceof Outcome.Single)
        ? Outcome.all(List.of(Outcome.error(trouble), outcome))
        : outcome;
  }

  private List<FoundImage> candidates(ImageRuleContext context) {
    List<FoundImage> candidates = new ArrayList<>();
    for (FoundImage found : extractor.extract(context.resource(), context.environment())) {
      for (ImageCheck check : checks) {
        if (check.includes(found.image(), context.environment())
            || check.includes(submitted(found, context), context.environment())) {
          candidates.add(found);
          break;
        }
      }
    }
    return candidates;
  }

  /** Pairs each check with each image that any check is about, as Kyverno does. */
  private List<CheckedImage> targets(List<FoundImage> images, ImageRuleContext context) {
    UnchangedImages update = new UnchangedImages(context, extractor);
    List<CheckedImage> targets = new ArrayList<>();
    for (ImageCheck check : checks) {
      for (FoundImage found : images) {
        ImageReference image = name(check, found, context);
        ImageCheck.Coverage coverage = check.coverage(image, context.scope());
        boolean outside = coverage == ImageCheck.Coverage.OUTSIDE;
        targets.add(
            new CheckedImage(
                check,
                found,
                image,
                coverage,
                outside
                    ? UnchangedImages.Treatment.NEW
                    : update.treatment(check, found, coverage)));
      }
    }

    return targets;
  }

  /**
   * Returns the name by which a check judges an image. An earlier rule's pin must not take it out
   * of a pattern such as {@code app:*}. Where that is not at stake, Kyverno's messages have the
   * digest only if another policy added it.
   */
  private static ImageReference name(ImageCheck check, FoundImage found, ImageRuleContext context) {
    ImageReference submitted = submitted(found, context);
    if (submitted.equals(found.image()) || !check.includes(submitted, context.environment())) {
      return found.image();
    }
    boolean matters =
        check.coverage(submitted, context.scope())
            != check.coverage(found.image(), context.scope());
    return matters || ImageFindings.of(context).isPinnedBy(found, context.rule().policy())
        ? submitted
        : found.image();
  }

  private static ImageReference submitted(FoundImage found, ImageRuleContext context) {
    return context.isMutating() ? ImageFindings.of(context).submitted(found) : found.image();
  }
}
