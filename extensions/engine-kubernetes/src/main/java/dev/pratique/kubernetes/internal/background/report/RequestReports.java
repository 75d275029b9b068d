package dev.pratique.kubernetes.internal.background.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Operation;
import dev.pratique.Phase;
import dev.pratique.Policy;
import dev.pratique.Request;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.kubernetes.internal.background.BackgroundContext;
import dev.pratique.kubernetes.internal.background.Outlines;
import dev.pratique.kubernetes.internal.background.RuleId;
import dev.pratique.kubernetes.internal.background.RuleRoles;
import dev.pratique.kubernetes.internal.background.RuleRun;
import dev.pratique.kubernetes.internal.background.ThrottledWarning;
import dev.pratique.kubernetes.internal.background.TriggerRequest;
import dev.pratique.kubernetes.internal.background.handover.Confirmation;
import dev.pratique.kubernetes.internal.background.handover.Deliveries;
import dev.pratique.kubernetes.internal.background.handover.WorkItem;
import dev.pratique.kubernetes.internal.background.handover.Worker;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.client.Triggers;
import dev.pratique.kubernetes.internal.policy.PolicyId;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Reports the results that only a request gives, from whichever replica has them: those of policies
 * that are not scanned, of mutations, and of generate and mutate-existing rules. Thread-safe.
 */
public final class RequestReports implements Worker {
  /** A rule with thousands of targets must not make its trigger's report too large to store. */
  private static final int MOST_TARGETS = 100;

  private final BackgroundContext context;
  private final ReportWriter writer;
  private final WorkQueue queue;
  private final Deliveries mutations;
  private final ThrottledWarning dropped = new ThrottledWarning(RequestReports.class);

  public RequestReports(BackgroundContext context, ReportWriter writer, WorkQueue queue) {
    this.context = context;
    this.writer = writer;
    this.queue = queue;
    this.mutations = new Deliveries(context, queue, List.of());
  }

  /** Returns whether watching stored resources would not give the results of a rule that checks. */
  public static boolean escapesScans(Rule rule) {
    return RuleRoles.checks(rule)
        && RuleRoles.isReported(rule.policy())
        && (!rule.isScanned() || rule.triggers().stream().anyMatch(Triggers::isAnyKind));
  }

  /** Returns whether a request has to be evaluated for its report on a rule that checks. */
  public boolean isWanted(Rule rule, Request request) {
    return escapesScans(rule) && isReported(request);
  }

  private boolean isReported(Request request) {
    return request.subresource().isEmpty()
        && request.operation() != Operation.DELETE
        && writer.reportsOn(request.resource());
  }

  @Override
  public Consumer<TriggerRequest> workFor(WorkItem item) {
    Predicate<Policy> audited = policy -> item.audits().contains(PolicyId.of(policy));
    return trigger -> {
      if (item.audits().isEmpty() || !trigger.lasts()) {
        return;
      }
      Instant now = context.now();
      EvaluationOptions options =
          EvaluationOptions.defaults()
              .withPhases(Phase.VALIDATE, Phase.AUDIT)
              .withPolicies(policy -> audited.test(policy) && RuleRoles.isReported(policy))
              .withRules(rule -> !rule.isScanned());
      List<Finding> findings =
          new ArrayList<>(writer.rules().scan(trigger.resource(), audited, now));
      context.policies().current().evaluate(trigger.request(), options).results().stream()
          .filter(result -> RuleRoles.checks(result.rule()))
          .forEach(result -> findings.add(Finding.ofRequest(result, trigger.resource(), now)));
      writer.add(trigger.resource(), Finding.fitted(findings));
    };
  }

  /** Reports what the rules of a mutating call did, once the resource is stored. */
  public void mutated(Decision decision) {
    Request request = decision.request();
    Instant now = context.now();
    // A rule that finds its work done is skipped, and the entry of that work stays.
    List<Finding> findings =
        decision.results().stream()
            .filter(
                result -> result.rule().type() == Rule.Type.MUTATE && !result.rule().isScanned())
            .filter(result -> result.status() != Status.SKIP || !result.exceptions().isEmpty())
            .filter(result -> RuleRoles.isReported(result.policy()))
            .map(result -> Finding.ofRequest(result, request.resource(), now))
            .toList();
    // Nothing connects a name that is yet to be generated with the resource that gets it.
    if (findings.isEmpty() || request.name().isEmpty() || !isReported(request)) {
      return;
    }
    long bytes =
        Finding.fitted(findings).stream().mapToLong(it -> Trees.heapSize(it.entry())).sum();
    Confirmation confirmation = Confirmation.ofMutation(request, now);
    Consumer<JsonNode> work =
        stored -> {
          if (confirmation.concerns(stored)) {
            writer.add(stored, findings);
          }
        };
    if (!mutations.add(confirmation, bytes, work)) {
      dropped.log(
          "not reporting the mutation of " + confirmation.resource() + ": too much is waiting");
    }
  }

  /** Reports the run of a generate or mutate-existing rule. */
  public void ran(RuleRun run) {
    Rule rule = run.rule();
    if (!RuleRoles.isReported(rule.policy()) || rule.background().mutatesScannedResource()) {
      return;
    }
    if (run.trigger().lasts() && writer.reportsOn(run.trigger().resource())) {
      reportOnTrigger(run);
    }
    if (RuleRoles.reportsOnTargets(rule)) {
      reportOnTargets(run);
    }
  }

  private void reportOnTargets(RuleRun run) {
    Set<String> written =
        run.written().stream().map(Trees::uid).collect(Collectors.toCollection(HashSet::new));
    written.remove(Trees.uid(run.trigger().resource()));
    for (RuleResult result : run.results()) {
      for (ResourceChange change : result.changes()) {
        JsonNode target = change.parent().or(change::original).orElse(change.desired());
        if (written.remove(Trees.uid(target))) {
          add(
              run.rule(),
              target,
              List.of(Finding.of(result, run.trigger().resource(), context.now())));
        }
      }
    }
  }

  private void add(Rule rule, JsonNode resource, List<Finding> findings) {
    JsonNode identity = Outlines.identity(resource);
    List<Finding> fitted = Finding.fitted(findings);
    queue.add(
        "the report on " + RuleId.of(rule) + " for " + Ref.of(identity),
        () -> writer.add(identity, fitted));
  }

  private void reportOnTrigger(RuleRun run) {
    List<Finding> findings =
        run.results().stream()
            .filter(result -> result.status() != Status.SKIP || !result.exceptions().isEmpty())
            .limit(MOST_TARGETS)
            .map(result -> findingOf(run, result))
            .toList();
    if (!findings.isEmpty()) {
      add(run.rule(), run.trigger().resource(), findings);
    }
  }

  private Finding findingOf(RuleRun run, RuleResult result) {
    Finding finding = Finding.ofRequest(result, run.trigger().resource(), context.now());
    if (run.problem().isPresent() && !result.changes().isEmpty()) {
      finding.entry().put("result", "error").put("message", run.problem().get());
    } else if (!result.changes().isEmpty()) {
      finding
          .properties()
          .put(
              run.rule().type() == Rule.Type.GENERATE ? "generated-resources" : "patched-target",
              result.changes().stream()
                  .limit(MOST_TARGETS)
                  .map(change -> inKyvernosWords(Ref.of(change.desired())))
                  .collect(Collectors.joining("; ")));
    }
    return finding;
  }

  private static String inKyvernosWords(Ref ref) {
    return "%s%s, Kind=%s Name=%s%s"
        .formatted(
            ref.apiVersion().contains("/") ? "" : "/",
            ref.apiVersion(),
            ref.kind(),
            ref.name(),
            ref.namespace().isEmpty() ? "" : " Namespace=" + ref.namespace());
  }
}
