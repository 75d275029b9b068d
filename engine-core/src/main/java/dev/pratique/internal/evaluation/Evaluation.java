package dev.pratique.internal.evaluation;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Action;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Explanation;
import dev.pratique.FailurePolicy;
import dev.pratique.Operation;
import dev.pratique.Phase;
import dev.pratique.Status;
import dev.pratique.internal.evaluation.verdict.Result;
import dev.pratique.internal.evaluation.verdict.Stage;
import dev.pratique.internal.evaluation.verdict.Verdict;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.ReportProperties;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.extension.request.ResourceRequest;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request on its way through a policy set. */
public final class Evaluation {
  // Reading the clock costs as much as a small rule.
  private static final int RULES_PER_CLOCK_READ = 64;

  /** A mutation that ran, and the resource as it left it. */
  private record Invocation(Slot slot, JsonNode left) {}

  private final EvaluationOptions options;
  private final Environment environment;
  private final Observers observers;
  private final List<Result> results = new ArrayList<>();
  private final boolean mutates;
  private final boolean validates;
  private final boolean audits;
  private final boolean trustsIndex;
  private RequestScope current;
  private RequestScope beforePolicy;
  private @Nullable CompiledPolicy policy;
  private @Nullable Stage stage;
  private boolean policyIsDone;
  private boolean mutationFailed;
  private boolean anticipated;
  private int rulesSeen;
  private boolean expired;
  private @Nullable List<Invocation> invoked;
  private @Nullable Map<Object, Object> shared;

  private Evaluation(Settings settings, ResourceRequest request, EvaluationOptions options) {
    this.options = options;
    this.observers = Observers.of(settings, options);
    this.environment = new Environment(settings, options, observers.trace());
    this.current = new RequestScope(Subject.of(request, environment));
    this.beforePolicy = current;
    this.mutates =
        options.phases().contains(Phase.MUTATE) && request.operation() != Operation.DELETE;
    this.validates = options.phases().contains(Phase.VALIDATE);
    this.audits = options.phases().contains(Phase.AUDIT);
    this.trustsIndex = !environment.trace().isOn() && request.subresource().isEmpty();
  }

  public static Decision run(
      RuleIndex index, Settings settings, ResourceRequest request, EvaluationOptions options) {
    return new Evaluation(settings, request, options).run(index);
  }

  private Decision run(RuleIndex index) {
    // An explanation has to say why the other rules did not match.
    List<Slot> slots =
        environment.trace().isOn() ? index.all() : index.candidates(current.subject());
    for (int i = 0; i < slots.size(); i++) {
      Slot slot = slots.get(i);
      if (slot.stage() != Stage.MUTATE) {
        reinvoke();
      }
      if (slot.rule().policy() != policy || slot.stage() != stage) {
        startPolicy(slot);
      }
      if (!policyIsDone) {
        if (slot.stage() == Stage.VERIFY_IMAGES && !anticipated) {
          anticipateImages(slots.subList(i + 1, slots.size()));
        }
        run(slot);
        noteForReinvocation(slot);
      }
    }
    reinvoke();
    Decision decision =
        new Verdict(
            current.subject().request(),
            results,
            current.subject().resource(),
            observers.explanation());
    observers.decided(decision);
    return decision;
  }

  /** Has the images of the later rules verified while the first rule waits for its own. */
  private void anticipateImages(List<Slot> later) {
    anticipated = true;
    // A trace has to show each rule's steps once, and under that rule.
    if (environment.settings().executor() == null || environment.trace().isOn()) {
      return;
    }
    for (Slot slot : later) {
      CompiledPolicy owner = slot.rule().policy();
      if (slot.stage() == Stage.VERIFY_IMAGES
          && owner.dialect() == CompiledPolicy.Dialect.CLASSIC
          && !owner.stopsAfterOneRule()
          && takesPart(owner)) {
        environment.budget().reset();
        try {
          if (RuleRun.matches(slot.rule(), current.subject())) {
            new RuleRun(slot, current, Action.ENFORCE, this).anticipate();
          }
        } catch (Exception | StackOverflowError | LinkageError | AssertionError e) {
          // The rule meets this again in its turn, and reports it.
        }
      }
    }
  }

  private void noteForReinvocation(Slot slot) {
    if (slot.stage() == Stage.MUTATE && slot.rule().policy().isReinvoked()) {
      invoked = invoked == null ? new ArrayList<>() : invoked;
      invoked.add(new Invocation(slot, current.subject().resource()));
    }
  }

  /** Gives a second turn to the mutations that asked for one. Only what is news gets a result. */
  private void reinvoke() {
    List<Invocation> earlier = invoked;
    if (earlier == null) {
      return;
    }
    invoked = null;
    for (Invocation invocation : earlier) {
      startPolicy(invocation.slot());
      if (!policyIsDone && !Json.same(invocation.left(), current.subject().resource())) {
        int first = results.size();
        run(invocation.slot());
        List<Result> known = List.copyOf(results.subList(0, first));
        results
            .subList(first, results.size())
            .removeIf(
                result ->
                    result.outcome().patched() == null
                        && (result.status() != Status.ERROR || known.contains(result)));
      }
    }
  }

  private void startPolicy(Slot slot) {
    CompiledPolicy next = slot.rule().policy();
    policy = next;
    stage = slot.stage();
    current = current.withOwnImages();
    beforePolicy = current;
    policyIsDone = mutationFailed || !runs(slot.stage()) || !takesPart(next);
  }

  private boolean takesPart(CompiledPolicy candidate) {
    return candidate.takesPayloads() == current.subject().request().isPayload()
        && options.includes(candidate);
  }

  private boolean runs(Stage candidate) {
    return switch (candidate) {
      case MUTATE -> mutates;
      // A validating call trusts nothing that the mutating one wrote, so it verifies for itself.
      case VERIFY_IMAGES ->
          mutates || (validates && current.subject().operation() != Operation.DELETE);
      case VALIDATE -> validates || audits;
      case CHECK_IMAGES -> validates;
      case GENERATE, MUTATE_EXISTING -> options.phases().contains(Phase.GENERATE);
      case CLEANUP -> options.phases().contains(Phase.CLEANUP);
    };
  }

  private void run(Slot slot) {
    Subject subject = current.subject();
    environment.budget().reset();
    observers.ruleStarts(subject);
    Action action = Action.ENFORCE;
    Outcome outcome = Outcome.none();
    RuleRun run = null;
    try {
      if ((trustsIndex && slot.isDecidedByIndex()) || RuleRun.matches(slot.rule(), subject)) {
        action = slot.rule().action().select(subject);
        if (isWanted(slot, action)) {
          checkDeadline();
          environment.budget().checkOutput();
          run = new RuleRun(slot, current, action, this);
          outcome = run.evaluate();
        }
      }
    } catch (Exception | StackOverflowError | LinkageError | AssertionError e) {
      action = actionAfterError(slot.rule(), subject);
      outcome = isWanted(slot, action) ? Outcome.error(describe(e)) : outcome;
      stopIfMutationFailed(slot);
    }
    ReportProperties properties = slot.rule().reportProperties();
    if (properties != null) {
      outcome = properties.addTo(outcome, run == null ? null : run.scopePastGuards());
    }
    int first = results.size();
    if (slot.stage() != Stage.VERIFY_IMAGES || mutates || options.isBackgroundScan()) {
      record(slot, outcome, action);
    }
    if (observers.isActive()) {
      observers.ruleEnded(slot.rule(), subject.resource(), results.subList(first, results.size()));
    }
  }

  /** The request is denied, and later rules would judge a resource that will never be. */
  private void stopIfMutationFailed(Slot slot) {
    CompiledPolicy owner = slot.rule().policy();
    if (slot.stage() == Stage.MUTATE
        && owner.dialect() == CompiledPolicy.Dialect.CLASSIC
        && owner.failurePolicy() == FailurePolicy.FAIL) {
      dropEditsOfPolicy();
      mutationFailed = true;
    }
  }

  private void dropEditsOfPolicy() {
    if (!Json.same(current.subject().resource(), beforePolicy.subject().resource())) {
      environment
          .trace()
          .step(Explanation.Kind.PATCH, "the edits of the policy's earlier rules are dropped");
    }
    current = beforePolicy;
    policyIsDone = true;
  }

  private static Action actionAfterError(CompiledRule rule, Subject subject) {
    try {
      return rule.action().select(subject);
    } catch (RuntimeException e) {
      // If the action cannot be told, the error has to count.
      return Action.ENFORCE;
    }
  }

  private boolean isWanted(Slot slot, Action action) {
    return slot.stage() != Stage.VALIDATE || (action == Action.AUDIT ? audits : validates);
  }

  private void checkDeadline() {
    if (expired || rulesSeen++ % RULES_PER_CLOCK_READ == 0) {
      expired = true;
      environment.budget().checkDeadline();
      expired = false;
    }
  }

  private void record(Slot slot, Outcome outcome, Action ruleAction) {
    List<Outcome> parts = outcome.parts();
    if (parts != null) {
      for (Outcome part : parts) {
        record(slot, part, ruleAction);
      }
      return;
    }
    results.add(
        new Result(
            slot.rule(), slot.stage(), outcome, requireNonNullElse(outcome.action(), ruleAction)));
    CompiledPolicy owner = slot.rule().policy();
    JsonNode patched = outcome.patched();
    if (patched != null || !outcome.changes().isEmpty()) {
      environment.budget().keepOutput();
    }
    environment.budget().keep(outcome.message().length());
    if (patched != null && mutates && slot.stage().isMutating()) {
      // The mutate rules of one policy all see the `images` that the first one saw.
      current =
          new RequestScope(
              current.subject().withResource(patched),
              slot.stage() == Stage.MUTATE ? beforePolicy : null);
    }
    if (outcome.status() == Status.ERROR
        && slot.stage() == Stage.MUTATE
        && owner.failurePolicy() == FailurePolicy.IGNORE) {
      // Half a policy's edits are never sent, so the next policy does not see them either.
      dropEditsOfPolicy();
    }
    if (!policyIsDone
        && owner.stopsAfterOneRule()
        && (outcome.status() == Status.PASS || outcome.status() == Status.FAIL)) {
      policyIsDone = true;
      environment
          .trace()
          .step(Explanation.Kind.MATCH, "`applyRules` is One, so later rules do not run");
    }
  }

  private static String describe(Throwable problem) {
    if (problem instanceof EvaluationException || problem instanceof AbortException) {
      return String.valueOf(problem.getMessage());
    }
    if (problem instanceof StackOverflowError) {
      return "the rule or the resource nests too deeply to be evaluated (limit: depth)";
    }
    System.getLogger("dev.pratique")
        .log(System.Logger.Level.WARNING, "a rule failed unexpectedly", problem);
    return "the rule failed unexpectedly: " + problem;
  }

  <T> T shared(Object key, Class<T> type, Supplier<T> initial) {
    if (shared == null) {
      shared = new HashMap<>();
    }
    Map<Object, Object> values = shared;
    Object value = values.get(key);
    if (value == null) {
      value = initial.get();
      values.put(key, value);
    }
    return type.cast(value);
  }
}
