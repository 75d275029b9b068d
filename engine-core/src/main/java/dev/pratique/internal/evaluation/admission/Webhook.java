package dev.pratique.internal.evaluation.admission;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Deadline;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.FailurePolicy;
import dev.pratique.MalformedReviewException;
import dev.pratique.Phase;
import dev.pratique.PolicySet;
import dev.pratique.RequestExclusions;
import dev.pratique.Rule;
import dev.pratique.User;
import dev.pratique.internal.evaluation.CompiledSet;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.extension.request.ResourceRequest;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The one implementation of {@link AdmissionWebhook}. */
record Webhook(
    Supplier<PolicySet> policies,
    Supplier<RequestExclusions> exclusions,
    FailurePolicy failurePolicy,
    Predicate<String> generatingUser,
    EvaluationOptions options)
    implements AdmissionWebhook {
  @Override
  public Answer mutate(byte[] review, Deadline deadline) throws MalformedReviewException {
    return answer(review, options.withPhases(Phase.MUTATE).withDeadline(deadline));
  }

  @Override
  public Answer validate(byte[] review, Deadline deadline) throws MalformedReviewException {
    return answer(review, options.withPhases(Phase.VALIDATE).withDeadline(deadline));
  }

  @Override
  public Answer mutateAndValidate(byte[] review, Deadline deadline)
      throws MalformedReviewException {
    return answer(review, options.withPhases(Phase.MUTATE, Phase.VALIDATE).withDeadline(deadline));
  }

  @Override
  public Answer refuse(byte[] review, String reason) throws MalformedReviewException {
    return ReviewResponse.undecided(
        ReviewReader.uid(review), failurePolicy, HTTP_UNAVAILABLE, reason);
  }

  private Answer answer(byte[] review, EvaluationOptions call) throws MalformedReviewException {
    String uid = ReviewReader.uid(review);
    try {
      return decide(uid, review, call);
    } catch (EvaluationException | AbortException e) {
      return ReviewResponse.undecided(
          uid,
          failurePolicy,
          HTTP_INTERNAL_ERROR,
          "the request could not be decided: " + e.getMessage());
    } catch (Throwable e) {
      // Even an Error must not cost the caller its answer.
      System.getLogger("dev.pratique")
          .log(System.Logger.Level.ERROR, "request " + uid + " could not be decided", e);
      return ReviewResponse.undecided(
          uid, failurePolicy, HTTP_INTERNAL_ERROR, "the request could not be decided: " + e);
    }
  }

  private Answer decide(String uid, byte[] review, EvaluationOptions call) {
    PolicySet set = policies.get();
    Settings settings =
        set instanceof CompiledSet compiled ? compiled.settings() : Settings.defaults();
    ResourceRequest request;
    try {
      request = ReviewReader.request(JsonText.parseReview(review, settings.limits()));
    } catch (EvaluationException | AbortException | IllegalArgumentException e) {
      return ReviewResponse.undecided(
          uid,
          failurePolicy,
          HTTP_BAD_REQUEST,
          "the admission request is malformed: " + e.getMessage());
    }
    Subject subject = Subject.of(request, new Environment(settings, call, Trace.off()));
    EvaluationOptions narrowed =
        ((ExclusionLists) exclusions.get()).narrow(call, subject, set).orElse(null);
    if (narrowed == null) {
      return ReviewResponse.admit(uid);
    }
    Decision decision =
        set.evaluate(request, sparingGenerated(sparingLimits(narrowed, subject), subject));
    JsonNode patch =
        decision.allowed()
            ? PatchCheck.checkedPatch(decision, Budget.of(settings.limits()))
            : Json.array();
    boolean leavesWork = call.phases().contains(Phase.VALIDATE) && !request.isDryRun();
    return ReviewResponse.of(
        uid,
        decision,
        patch,
        () ->
            leavesWork
                ? Optional.of(
                    set.evaluate(
                        request.withObject(decision.patchedResource()),
                        options
                            .withPhases(Phase.AUDIT, Phase.GENERATE)
                            .withRules(narrowed::includesRule)))
                : Optional.empty());
  }

  /** Anybody can put the labels on a resource, so they count only from the user who generates. */
  private EvaluationOptions sparingGenerated(EvaluationOptions options, Subject subject) {
    if (!GeneratedLabels.nameClusterWidePolicy(subject.resource())) {
      return options;
    }
    return options.withRules(
        rule ->
            options.includesRule(rule)
                && (rule.policy().namespace().isEmpty()
                    || subject.request().user().map(User::name).filter(generatingUser).isEmpty()));
  }

  /** A tenant may not write what limits its namespace, so its policies do not mutate that. */
  private static EvaluationOptions sparingLimits(EvaluationOptions options, Subject subject) {
    if (!subject.group().isEmpty()
        || !(subject.kind().equals("ResourceQuota") || subject.kind().equals("LimitRange"))) {
      return options;
    }
    return options.withRules(
        rule ->
            options.includesRule(rule)
                && (rule.type() != Rule.Type.MUTATE || rule.policy().namespace().isEmpty()));
  }
}
