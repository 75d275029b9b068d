package dev.pratique.convert.internal.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Variables;
import dev.pratique.convert.internal.match.Coverage;
import dev.pratique.convert.internal.match.Filters;
import dev.pratique.convert.internal.match.Target;
import dev.pratique.convert.internal.query.Conditions;
import dev.pratique.convert.internal.query.ContextEntries;
import dev.pratique.convert.internal.query.Draft;
import dev.pratique.convert.internal.query.RequestView;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.validate.WrittenCel;
import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.model.PodSecuritySpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What surrounds the body of a rule: its match, context, preconditions and exceptions. */
final class Frame {
  private final PolicySpec policy;
  private final RuleSpec rule;
  private final Coverage coverage;
  private final Scope scope;
  private final Filters filters;
  private final Map<String, Cel> conditions = new LinkedHashMap<>();
  private final boolean isInSequence;
  private Cel guard = Cel.TRUE;

  /** A rule in a sequence of mutations tests all its conditions when its turn has come. */
  Frame(PolicySpec policy, RuleSpec rule, Coverage coverage, Draft draft, boolean isInSequence) {
    this.isInSequence = isInSequence;
    RequestView view =
        new RequestView(
            draft, coverage.operations(), coverage.controllers(), RequestView.Setting.ADMISSION);
    this.policy = policy;
    this.rule = rule;
    this.coverage = coverage;
    this.filters = new Filters(view, coverage);
    this.scope =
        ContextEntries.bind(
            rule.context(),
            Scope.of(rule.hasTargets() ? view.in(RequestView.Setting.TARGET) : view));
    require("matches", draft.variables().inlined(filters.selects(rule.match())));
    require(
        "is-not-excluded", draft.variables().inlined(filters.covers(rule.exclude(), true).not()));
    policy
        .webhook()
        .matchConditions()
        .forEach(
            each ->
                conditions.put(
                    each.name().text(), WrittenCel.of(each.expression(), view.withoutTemplates())));
    require("preconditions", Conditions.holds(rule.preconditions(), scope));
    rule.celPreconditions()
        .forEach(each -> require(each.name().text(), WrittenCel.of(each.expression(), view)));
  }

  /** Adds one of the {@code matchConditions} or, if it cannot be one, adds to the guard. */
  void require(String name, Cel test) {
    // An error in the API server's evaluation would deny a request that the policy only audits.
    if (!isInSequence
        && !test.mayFail()
        && Variables.suitsApiServer(test)
        && guard.equals(Cel.TRUE)
        && !conditions.containsKey(name)) {
      conditions.put(name, test);
    } else {
      guard = guard.andThen(test);
    }
  }

  Scope scope() {
    return scope;
  }

  Filters filters() {
    return filters;
  }

  boolean isInSequence() {
    return isInSequence;
  }

  boolean neverApplies() {
    return guard.equals(Cel.FALSE) || conditions.containsValue(Cel.FALSE);
  }

  /** Returns what the body has to test for itself. */
  Cel guard() {
    return guard.constant() != null ? guard : scope.draft().variables().named("applies", guard);
  }

  /** Adds the fields that all kinds have to a spec. */
  ObjectNode head(ObjectNode spec, boolean hasAutogen, boolean hasFailurePolicy) {
    if (hasFailurePolicy && policy.webhook().effectiveFailurePolicy().equals("Ignore")) {
      spec.put("failurePolicy", "Ignore");
    }
    Field timeout = policy.webhook().effectiveTimeoutSeconds();
    if (timeout.isPresent()) {
      spec.putObject("webhookConfiguration").set("timeoutSeconds", timeout.json());
    }
    if (!policy.admission().isOn()) {
      spec.withObject("/evaluation/admission").put("enabled", false);
    }
    if (hasAutogen
        && coverage.controllers().isEmpty()
        && coverage.targets().keySet().stream()
            .anyMatch(each -> each.isPod() && each.subresource().isEmpty())) {
      spec.withObject("/autogen/podControllers").putArray("controllers");
    }
    spec.putObject("matchConstraints").set("resourceRules", coverage.resourceRules(true));
    conditions.forEach(
        (name, test) -> {
          if (!test.equals(Cel.TRUE)) {
            spec.withArray("matchConditions")
                .addObject()
                .put("name", name)
                .put("expression", test.toString());
          }
        });
    return spec;
  }

  /** Returns when each of the exceptions that name the rule applies. */
  List<Part.Exemption> exemptions(List<ExceptionSpec> exceptions) {
    List<Part.Exemption> found = new ArrayList<>();
    RequestView view = scope.view().withoutTemplates().in(RequestView.Setting.ADMISSION);
    for (ExceptionSpec exception : exceptions) {
      Cel named = filters.among(target -> Exceptions.names(exception, policy, nameFor(target)));
      if (!named.equals(Cel.FALSE)) {
        Cel holds =
            Conditions.holdsOrFalse(
                exception.conditions(), ContextEntries.bind(rule.context(), Scope.of(view)));
        Cel covers =
            filters.coversAmong(
                exception.match(), target -> Exceptions.names(exception, policy, nameFor(target)));
        // `policyRefs` have no namespace, and would also find a namesake in another.
        Cel isAtHome =
            policy
                .namespace()
                .map(home -> filters.inNamespaces(List.of(home), view.namespace().cel()))
                .orElse(Cel.TRUE);
        boolean isPartial =
            !exception.podSecurity().isEmpty() && rule.check(PodSecuritySpec.class).isPresent();
        found.add(
            new Part.Exemption(
                exception,
                scope.draft().variables().inlined(isAtHome.and(covers).and(holds)),
                isPartial));
        if (!exception.background()) {
          scope
              .draft()
              .notes()
              .add(
                  "The exception `"
                      + exception.metadata().name().text()
                      + "` now applies to background scans too.");
        }
      }
    }
    found.removeIf(each -> each.condition().equals(Cel.FALSE));
    return found;
  }

  /** An exception has to name the rules that autogen makes. */
  private String nameFor(Target target) {
    String name =
        (!target.isGenerated()
                ? ""
                : target.kind().equals("CronJob") ? "autogen-cronjob-" : "autogen-")
            + rule.name().text();
    return name.substring(0, Math.min(name.length(), 63));
  }
}
