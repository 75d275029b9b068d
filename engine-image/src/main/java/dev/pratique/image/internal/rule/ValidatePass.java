package dev.pratique.image.internal.rule;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Action;
import dev.pratique.Explanation;
import dev.pratique.Status;
import dev.pratique.Violation;
import dev.pratique.internal.classic.image.ImageRuleContext;
import dev.pratique.internal.extension.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The validating pass of one rule on one request: {@code verifyDigest} and {@code required}. */
final class ValidatePass {
  private static final Outcome.Single VERIFIED = Outcome.pass("image verified");

  private record Failure(ImageCheck check, String message, Violation violation) {}

  private final ImageRuleContext context;
  private final ImageFindings findings;
  private final List<Failure> failures = new ArrayList<>();
  private final Set<String> skipped = new LinkedHashSet<>();
  private boolean anyPassed;

  ValidatePass(ImageRuleContext context) {
    this.context = context;
    this.findings = ImageFindings.of(context);
  }

  Outcome run(List<CheckedImage> targets) {
    for (CheckedImage target : targets) {
      if (target.coverage() != ImageCheck.Coverage.OUTSIDE) {
        check(target);
      }
    }
    if (!failures.isEmpty()) {
      return failed();
    }
    if (skipped.isEmpty()) {
      return VERIFIED;
    }
    String images = ", skipped images: " + String.join(" ", skipped);
    return anyPassed
        ? Outcome.pass("image verified" + images)
        : Outcome.skip("image skipped" + images);
  }

  private void check(CheckedImage target) {
    ImageCheck check = target.check();
    String image = target.image().reference();
    if (target.treatment() == UnchangedImages.Treatment.CARRIED_OVER) {
      anyPassed = true;
    } else if (target.treatment() == UnchangedImages.Treatment.TAG_KEPT) {
      skipped.add(image);
    } else if (check.verifiesDigest && target.image().digest().isEmpty()) {
      fail(target, "missing digest for " + image, null);
    } else if (check.isRequired) {
      Outcome.Single own = findings.finding(check, image);
      Status status =
          own != null
              ? own.status()
              : check.hasAttestors ? null : findings.overall(context.rule().policy(), image);
      if (status == Status.PASS) {
        anyPassed = true;
      } else if (status == Status.SKIP) {
        skipped.add(image);
      } else {
        fail(target, unverified(image, status), own);
      }
    }
  }

  // The annotation only chooses between Kyverno's two wordings.
  private String unverified(String image, @Nullable Status status) {
    JsonNode annotations = context.resource().path("metadata").path("annotations");
    return status == null && !annotations.isEmpty() && !annotations.has(VerdictAnnotations.OVERALL)
        ? "image is not verified"
        : "unverified image " + image;
  }

  private void fail(CheckedImage target, String message, Outcome.@Nullable Single cause) {
    String reason = cause == null ? message : cause.message();
    failures.add(new Failure(target.check(), message, new ImageViolation(target, reason)));
    context.environment().trace().step(Explanation.Kind.IMAGE, "%v", TextNode.valueOf(reason));
  }

  /** Gives one result, or one for each action if the entries differ in that. */
  private Outcome failed() {
    Map<Action, List<Failure>> byAction = new TreeMap<>();
    for (Failure failure : failures) {
      Action action = Objects.requireNonNullElse(failure.check.action, context.action());
      byAction.computeIfAbsent(action, key -> new ArrayList<>()).add(failure);
    }
    List<Outcome.Single> outcomes = new ArrayList<>();
    byAction.forEach(
        (action, alike) ->
            outcomes.add(
                Outcome.fail(
                        alike.stream()
                            .map(Failure::message)
                            .distinct()
                            .collect(Collectors.joining("; ")))
                    .withViolations(alike.stream().map(Failure::violation).toList())
                    .withAction(action)));
    return Outcome.all(outcomes);
  }
}
