package dev.pratique.internal.evaluation;

import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.internal.evaluation.verdict.Verdict;
import dev.pratique.internal.extension.Stage;
import dev.pratique.internal.extension.StagedResult;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.extension.request.ResourceRequest;
import dev.pratique.internal.extension.request.Subject;
import java.util.List;

/**
 * One request on its way through a policy set. The index gives the rules that could match, sorted
 * by stage. Each stage is one pass over its share of them, and hands the resource on to the next.
 */
public final class Evaluation {
  private Evaluation() {}

  public static Decision run(
      RuleIndex index, Settings settings, ResourceRequest request, EvaluationOptions options) {
    Observers observers = Observers.of(settings, options);
    Environment environment = new Environment(settings, options, observers.trace());
    Subject subject = Subject.of(request, environment);

    // An explanation has to say why the other rules did not match.
    List<IndexedRule> rules = environment.trace().isOn() ? index.all() : index.candidates(subject);
    RuleRunner runner = new RuleRunner(request, environment, observers, rules.size());
    for (int from = 0, to = 0; from < rules.size(); from = to) {
      Stage stage = rules.get(from).stage();
      while (to < rules.size() && rules.get(to).stage() == stage) {
        to++;
      }
      if (stage.runs(options.phases(), request.operation())) {
        subject = pass(stage, rules.subList(from, to), subject, runner);
      }
      // The request is denied, and later stages would judge a resource that will never be.
      if (stage == Stage.MUTATE && endRequest(runner.results())) {
        break;
      }
    }
    Decision decision =
        new Verdict(request, runner.results(), subject.resource(), observers.explanation());
    observers.decided(decision);
    return decision;
  }

  private static boolean endRequest(List<StagedResult> results) {
    for (StagedResult result : results) {
      if (result.outcome().endsPolicy() && result.denies()) {
        return true;
      }
    }
    return false;
  }

  private static Subject pass(
      Stage stage, List<IndexedRule> rules, Subject subject, RuleRunner runner) {
    return switch (stage) {
      case MUTATE -> MutationPass.run(rules, subject, runner);
      case VERIFY_IMAGES -> VerificationPass.run(rules, subject, runner);
      case VALIDATE, CHECK_IMAGES, GENERATE, MUTATE_EXISTING, CLEANUP -> {
        ReadingPass.run(rules, subject, runner);
        yield subject;
      }
    };
  }
}
