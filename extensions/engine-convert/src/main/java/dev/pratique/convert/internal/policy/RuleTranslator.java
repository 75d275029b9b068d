package dev.pratique.convert.internal.policy;

import dev.pratique.Limits;
import dev.pratique.Operation;
import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.match.Coverage;
import dev.pratique.convert.internal.match.Target;
import dev.pratique.convert.internal.query.Conditions;
import dev.pratique.convert.internal.query.Draft;
import dev.pratique.convert.internal.validate.Checks;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.model.MutationSpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Translates the rules of one ClusterPolicy or Policy, one at a time. */
public final class RuleTranslator {
  private static final Set<Operation> WRITES = Set.of(Operation.CREATE, Operation.UPDATE);

  private final PolicySpec policy;
  private final Policy compiled;
  private final List<ExceptionSpec> exceptions;
  private final ResourceSchemas schemas;
  private final Limits limits;

  /** Takes the compiled policy too, which tells what autogen does with it. */
  public RuleTranslator(
      PolicySpec policy,
      Policy compiled,
      List<ExceptionSpec> exceptions,
      ResourceSchemas schemas,
      Limits limits) {
    this.policy = policy;
    this.compiled = compiled;
    this.exceptions = exceptions;
    this.schemas = schemas;
    this.limits = limits;
  }

  /**
   * Throws {@link UnconvertibleException} if the rule cannot be converted faithfully.
   *
   * @param isInSequence whether it is one of several mutations that have to run in their order
   */
  public Translation translate(RuleSpec rule, boolean isInSequence) {
    if (policy.appliesOneRule() && policy.rules().size() > 1) {
      throw UnconvertibleException.at(
          policy.spec().get("applyRules"),
          "the CEL kinds cannot stop after the first rule that applies",
          "give the rules preconditions that exclude each other, and remove `applyRules`");
    }
    if (compiled.rules().stream()
        .noneMatch(
            each ->
                each.name().equals(rule.name().text())
                    && each.origin().name().equals(each.name()))) {
      throw new UnconvertibleException(
          "the rule is replaced by those that autogen makes", "remove it");
    }
    Coverage matched =
        Coverage.of(
            rule.match(), controllers(rule), listed -> running(rule, listed), schemas.kinds());
    if (!matched.controllers().isEmpty()
        && matched.targets().keySet().stream()
            .anyMatch(each -> !each.isPod() && !each.isGenerated())) {
      throw UnconvertibleException.at(
          rule.match().source(),
          "the rule is extended to Pod controllers and matches other kinds too",
          "give Pods a rule of their own");
    }
    Set<Operation> effective =
        matched.operations().stream()
            .filter(each -> hasEffect(rule, matched.during(Set.of(each))))
            .collect(Collectors.toSet());
    Coverage coverage = effective.isEmpty() ? matched.during(WRITES) : matched.during(effective);
    if (coverage.targets().isEmpty()) {
      throw UnconvertibleException.at(
          rule.match().source(),
          "the rule runs on no request",
          "check its `operations`, or remove it");
    }
    Draft draft = draft(coverage);
    List<Part> parts = parts(rule, coverage, draft, isInSequence);
    for (Target target : coverage.targets().keySet()) {
      if (target.known().isEmpty() && !target.kind().equals("*")) {
        draft
            .notes()
            .add(
                "The plural of "
                    + target.kind()
                    + " is taken to be `"
                    + target.plurals().get(0)
                    + "`, and its fields to have the types that the rule suggests. Give its CustomResourceDefinition with the policies to be sure.");
      }
    }
    parts.stream()
        .flatMap(RuleTranslator::newerFeatures)
        .forEach(
            each ->
                draft
                    .notes()
                    .add("It uses `" + each + "`, which Kyverno 1.17 does not have in this kind."));
    if (rule.reportProperties().hasContent()) {
      draft
          .notes()
          .add("Its `reportProperties` are not carried over; `auditAnnotations` take their place.");
    }
    return new Translation(parts, matched, draft.reads(), draft.notes());
  }

  /** Returns the functions and fields of a policy that came after Kyverno 1.17. */
  private static Stream<String> newerFeatures(Part part) {
    List<String> functions = new ArrayList<>(List.of("regex.replace", "json.marshal"));
    if (part.kind().equals("MutatingPolicy")) {
      functions.addAll(List.of("base64.encode", "base64.decode", "md5", "sha1", "sha256"));
    }
    String spec = part.spec().toString();
    return Stream.concat(
        functions.stream().filter(each -> spec.contains(each + "(")),
        Stream.of("skipBackgroundRequests", "useServerSideApply")
            .filter(each -> part.head().findValue(each) != null));
  }

  private Draft draft(Coverage coverage) {
    return new Draft(schemas, limits, coverage.type(schemas), policy.namespace());
  }

  private List<PodControllers.Controller> controllers(RuleSpec rule) {
    return compiled.rules().stream()
        .filter(
            each ->
                each.origin().name().equals(rule.name().text())
                    && !each.name().equals(rule.name().text()))
        .flatMap(each -> each.triggers().stream())
        .map(Rule.Trigger::kind)
        .distinct()
        .map(
            kind ->
                PodControllers.ofKind(kind)
                    .orElseThrow(
                        () ->
                            UnconvertibleException.at(
                                policy.autogenControllers(),
                                "autogen for `" + kind + "` is not converted",
                                "give that kind a rule of its own")))
        .toList();
  }

  /** Returns the operations on which a rule runs, given those that a filter lists. */
  private static Set<Operation> running(RuleSpec rule, Set<Operation> listed) {
    if (rule.validation().isPresent()) {
      return listed.isEmpty() ? Set.of(Operation.values()) : listed;
    }
    boolean changesOthers = rule.generation().isPresent() || rule.hasTargets();
    return listed.isEmpty()
        ? WRITES
        : listed.stream()
            .filter(each -> changesOthers || WRITES.contains(each))
            .collect(Collectors.toSet());
  }

  /** Returns whether a rule can do anything in one operation, other than fail to be evaluated. */
  private boolean hasEffect(RuleSpec rule, Coverage coverage) {
    Frame frame = new Frame(policy, rule, coverage, draft(coverage), false);
    return !frame.neverApplies()
        && rule.preconditions().all().stream()
            .noneMatch(each -> Conditions.holds(each, frame.scope()).equals(Cel.FALSE))
        && rule.validation()
            .map(
                spec -> !new Checks(rule, spec, true).translate(frame.scope(), List.of()).isEmpty())
            .orElse(true);
  }

  private List<Part> parts(RuleSpec rule, Coverage coverage, Draft draft, boolean isInSequence) {
    Supplier<Frame> frames = () -> new Frame(policy, rule, coverage, draft, isInSequence);
    Parts parts = new Parts(policy, compiled, rule, exceptions, draft);
    if (rule.body() instanceof ValidationSpec validation) {
      return parts.validating(validation, frames);
    } else if (rule.body() instanceof MutationSpec mutation) {
      return rule.hasTargets()
          ? mutation.targets().stream()
              .map(target -> parts.mutatingTarget(mutation, target, frames.get()))
              .toList()
          : List.of(parts.mutating(mutation, coverage, frames.get()));
    } else if (rule.body() instanceof GenerationSpec generation) {
      return List.of(parts.generating(generation, frames.get()));
    }
    return rule.imageChecks().stream().map(check -> parts.verifying(check, frames.get())).toList();
  }
}
