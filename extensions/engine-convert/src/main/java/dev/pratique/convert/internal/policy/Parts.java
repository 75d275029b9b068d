package dev.pratique.convert.internal.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.pratique.Policy;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.generate.Generations;
import dev.pratique.convert.internal.image.ImageChecks;
import dev.pratique.convert.internal.match.Coverage;
import dev.pratique.convert.internal.mutate.MutationTarget;
import dev.pratique.convert.internal.mutate.Mutations;
import dev.pratique.convert.internal.query.Conditions;
import dev.pratique.convert.internal.query.ContextEntries;
import dev.pratique.convert.internal.query.Draft;
import dev.pratique.convert.internal.query.RequestView;
import dev.pratique.convert.internal.query.Scope;
import dev.pratique.convert.internal.validate.Checks;
import dev.pratique.convert.internal.validate.PodSecurity;
import dev.pratique.convert.internal.validate.Validation;
import dev.pratique.convert.internal.validate.WrittenCel;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.model.CelSpec;
import dev.pratique.internal.classic.model.ExceptionSpec;
import dev.pratique.internal.classic.model.FailureActionSpec;
import dev.pratique.internal.classic.model.GenerationSpec;
import dev.pratique.internal.classic.model.ImageCheckSpec;
import dev.pratique.internal.classic.model.MutationSpec;
import dev.pratique.internal.classic.model.PolicySpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.model.TargetSpec;
import dev.pratique.internal.classic.model.ValidationSpec;
import dev.pratique.internal.patch.MergeSchema;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.ApiResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Writes the spec of each CEL kind for one rule. */
record Parts(
    PolicySpec policy,
    Policy compiled,
    RuleSpec rule,
    List<ExceptionSpec> exceptions,
    Draft draft) {

  /** Returns one policy for each action that the rule has in some namespace. */
  List<Part> validating(ValidationSpec validation, Supplier<Frame> frames) {
    FailureActionSpec actions = policy.failureActionOf(rule);
    List<Part> parts = new ArrayList<>();
    for (boolean enforces : List.of(true, false)) {
      Frame frame = frames.get();
      Cel wanted = enforces ? isEnforced(actions, frame) : isEnforced(actions, frame).not();
      if (!wanted.equals(Cel.FALSE)) {
        frame.require(enforces ? "is-enforced-here" : "is-audited-here", wanted);
        parts.add(
            validating(
                validation,
                frame,
                enforces,
                wanted.equals(Cel.TRUE) ? "" : enforces ? "enforce" : "audit"));
      }
    }
    if (validation.allowsExistingViolations()
        && !(validation.check() instanceof CelSpec)
        && !isEnforced(actions, frames.get()).equals(Cel.FALSE)) {
      draft
          .notes()
          .add(
              "A ValidatingPolicy also denies an update to a resource that broke the rule before; the classic rule let that pass. Audit first, and mend or except what is stored.");
    }
    return parts;
  }

  private static Cel isEnforced(FailureActionSpec actions, Frame frame) {
    Cel enforced = Cel.of(actions.enforces());
    for (FailureActionSpec.ActionOverride override : Lists.reverse(actions.overrides())) {
      Cel named =
          override.namespaces().isEmpty()
              ? Cel.TRUE
              : frame
                  .filters()
                  .inNamespaces(
                      override.namespaces().values(), frame.scope().view().namespace().cel());
      Cel applies =
          named.and(
              override.namespaceSelector().map(frame.filters()::namespaceHas).orElse(Cel.TRUE));
      enforced =
          override.action().hasContent()
              ? applies.choose(Cel.of(override.enforces()), enforced)
              : enforced;
    }
    return enforced;
  }

  private Part validating(ValidationSpec validation, Frame frame, boolean enforces, String suffix) {
    List<Part.Exemption> exemptions = frame.exemptions(exceptions);
    List<PodSecurity.Excuse> excuses = new ArrayList<>();
    for (Part.Exemption exemption : exemptions) {
      Cel applies =
          Cel.of(Exceptions.token(exemption.source())).in(Cel.name("exceptions.allowedValues"));
      if (exemption.isPartial()) {
        exemption
            .source()
            .podSecurity()
            .forEach(each -> excuses.add(new PodSecurity.Excuse(each, applies)));
        draft
            .notes()
            .add(
                "The controls that the exception `"
                    + exemption.source().metadata().name().text()
                    + "` lifts are written into the policy; the exception only says where.");
      }
    }
    boolean errorsObject = !enforces || policy.webhook().effectiveFailurePolicy().equals("Fail");
    List<Validation> validations =
        new Checks(rule, validation, errorsObject).translate(frame.scope(), excuses);
    if (validations.isEmpty()) {
      validations =
          List.of(
              new Validation(Cel.TRUE, Cel.of("rule " + rule.name().text() + " asks for nothing")));
    }
    List<Cel> used = new ArrayList<>();
    ObjectNode tail = Json.object();
    for (Validation each : validations) {
      write(each.onlyIf(frame.guard()), tail.withArray("validations").addObject(), used);
    }
    rule.check(CelSpec.class).stream()
        .flatMap(cel -> cel.auditAnnotations().stream())
        .forEach(
            each ->
                put(
                    tail.withArray("auditAnnotations").addObject().put("key", each.key().text()),
                    "valueExpression",
                    WrittenCel.of(each.valueExpression(), frame.scope().view()),
                    used));
    return part(
        "ValidatingPolicy",
        suffix,
        frame.head(judging(enforces), true, true),
        tail,
        used,
        exemptions);
  }

  private ObjectNode judging(boolean enforces) {
    ObjectNode spec = Json.object();
    boolean warns =
        policy.emitsWarnings()
            && policy.rules().stream()
                .map(policy::failureActionOf)
                .noneMatch(
                    each ->
                        each.enforces()
                            || each.overrides().stream()
                                .anyMatch(FailureActionSpec.ActionOverride::enforces));
    spec.set(
        "validationActions",
        Json.array(
            enforces ? List.of("Deny") : warns ? List.of("Audit", "Warn") : List.of("Audit")));
    if (!compiled.appliesInBackground()) {
      spec.withObject("/evaluation/background").put("enabled", false);
    }
    return spec;
  }

  private static void write(Validation validation, ObjectNode entry, List<Cel> used) {
    put(entry, "expression", validation.test(), used);
    if (validation.message().isText()) {
      entry.put("message", validation.message().textValue());
    } else {
      put(entry, "messageExpression", validation.message(), used);
    }
    validation.extras().forEach(entry::put);
  }

  private static void put(ObjectNode entry, String field, Cel expression, List<Cel> used) {
    used.add(expression);
    entry.put(field, expression.toString());
  }

  Part mutating(MutationSpec mutation, Coverage coverage, Frame frame) {
    RequestView view = frame.scope().view();
    List<ApiResource> kinds =
        coverage.targets().keySet().stream()
            .filter(each -> !each.isGenerated())
            .flatMap(each -> each.known().stream())
            .toList();
    MergeSchema schema =
        kinds.isEmpty()
            ? MergeSchema.NONE
            : MergeSchema.of(kinds.get(0).apiVersion(), kinds.get(0).kind());
    List<Cel> used = new ArrayList<>();
    List<Mutations.Mutation> mutations =
        new Mutations(view.subject(), view.subjectPointer(), schema)
            .translate(mutation.patch(), frame.scope(), frame.guard());
    List<Cel> later = mutations.stream().skip(1).map(Mutations.Mutation::expression).toList();
    if (draft.variables().usedBy(later).values().stream()
        .anyMatch(each -> each.contains(Cel.name("object")::equals))) {
      throw UnconvertibleException.at(
          mutation.source(),
          "a later loop needs a variable as it was before the first, and Kyverno works variables out anew for each mutation",
          "join the loops into one JSONPatch expression by hand");
    }
    if (frame.isInSequence()) {
      // A variable would keep the value that it had before an earlier mutation.
      mutations =
          mutations.stream()
              .map(
                  each ->
                      new Mutations.Mutation(
                          draft.variables().inlined(each.expression()), each.isConfiguration()))
              .toList();
    }
    ObjectNode tail = mutations(mutations, used);
    draft
        .notes()
        .add(
            "MutatingPolicies run in no fixed order, among themselves or with classic rules. The rules of one policy were checked not to depend on it; those of different policies were not.");
    ObjectNode head = frame.head(Json.object(), true, true).put("reinvocationPolicy", "IfNeeded");
    return part("MutatingPolicy", "", head, tail, used, frame.exemptions(exceptions));
  }

  private static ObjectNode mutations(List<Mutations.Mutation> mutations, List<Cel> used) {
    ObjectNode tail = Json.object();
    for (Mutations.Mutation each : mutations) {
      ObjectNode entry =
          tail.withArray("mutations")
              .addObject()
              .put("patchType", each.isConfiguration() ? "ApplyConfiguration" : "JSONPatch");
      put(
          entry.putObject(each.isConfiguration() ? "applyConfiguration" : "jsonPatch"),
          "expression",
          each.expression(),
          used);
    }
    return tail;
  }

  Part mutatingTarget(MutationSpec mutation, TargetSpec target, Frame frame) {
    MutationTarget found = MutationTarget.of(target, frame.scope());
    Scope scope =
        ContextEntries.bind(
            target.context(), frame.scope().with("target", () -> Value.of(found.object())));
    Cel condition = frame.guard().andThen(Conditions.holds(target.preconditions(), scope));
    List<Cel> used = new ArrayList<>();
    ObjectNode tail =
        mutations(
            new Mutations(found.object(), Cel.of(""), found.schema())
                .translate(mutation.patch(), scope, condition),
            used);
    ObjectNode head = Json.object();
    head.withObject("/evaluation/mutateExisting")
        .put("enabled", policy.runsOnPolicyUpdate(mutation).isOn());
    if (!rule.skipsBackgroundRequests()) {
      head.withObject("/evaluation").put("skipBackgroundRequests", false);
    }
    put(
        frame
            .head(head, true, true)
            .putObject("targetMatchConstraints")
            .set("resourceRules", found.resourceRules()),
        "expression",
        found.resources(),
        used);
    draft
        .notes()
        .add(
            "Its targets are found by an expression, and it reads its trigger as `request.object`, which needs Kyverno 1.19.");
    return part(
        "MutatingPolicy",
        mutation.targets().size() > 1 ? target.index() : "",
        head,
        tail,
        used,
        frame.exemptions(exceptions));
  }

  Part generating(GenerationSpec generation, Frame frame) {
    ObjectNode head = Json.object();
    ObjectNode evaluation = Json.object();
    boolean clones =
        generation.entries().stream()
            .anyMatch(each -> each.content() instanceof GenerationSpec.CloneList);
    Map<String, Boolean> flags =
        new TreeMap<>(
            Map.of(
                "synchronize",
                generation.synchronizes(),
                "generateExisting",
                policy.generatesExisting(generation).isOn(),
                "orphanDownstreamOnPolicyDelete",
                generation.orphansOnPolicyDelete()));
    flags.values().removeIf(isOn -> !isOn);
    flags.keySet().forEach(name -> evaluation.putObject(name).put("enabled", true));
    if (!rule.skipsBackgroundRequests()) {
      evaluation.put("skipBackgroundRequests", false);
    }
    if (!evaluation.isEmpty()) {
      head.set("evaluation", evaluation);
    }
    if (policy.usesServerSideApply()) {
      head.put("useServerSideApply", true);
    }
    List<Cel> used = new ArrayList<>();
    ObjectNode tail = Json.object();
    generation
        .entries()
        .forEach(
            each ->
                put(
                    tail.withArray("generate").addObject(),
                    "expression",
                    Generations.translate(each, frame.scope(), frame.guard()),
                    used));
    if (generation.synchronizes() && !generation.orphansOnPolicyDelete()) {
      draft
          .notes()
          .add(
              "Removing the classic rule deletes what it generated. Set its `orphanDownstreamOnPolicyDelete: true` first."
                  + (clones ? " The new policy leaves its clones when it goes." : ""));
    }
    return part(
        "GeneratingPolicy",
        "",
        frame.head(head, false, false),
        tail,
        used,
        frame.exemptions(exceptions));
  }

  Part verifying(ImageCheckSpec check, Frame frame) {
    FailureActionSpec actions = policy.failureActionOf(rule);
    if (!actions.overrides().isEmpty() || !frame.guard().equals(Cel.TRUE)) {
      throw UnconvertibleException.at(
          rule.source(),
          "digests would also be asked for where the rule's overrides, context or Pod template say that it does not apply",
          "state those conditions as `matchConditions` by hand");
    }
    ImageChecks translated = ImageChecks.of(check, rule, frame.scope());
    List<Cel> used = new ArrayList<>();
    ObjectNode tail = Json.object();
    translated
        .validations()
        .forEach(each -> write(each, tail.withArray("validations").addObject(), used));
    boolean enforces =
        check.failureAction().hasContent()
            ? FailureActionSpec.isEnforce(check.failureAction())
            : actions.enforces();
    draft
        .notes()
        .add(
            "Image verification needs a registry, so its conversion was only compiled. Try it with `pratique compare` on signed and unsigned images. It needs Kyverno 1.19, and takes `docker.io` for the default registry.");
    ObjectNode head = frame.head(judging(enforces), true, true).setAll(translated.fields());
    return part(
        "ImageValidatingPolicy",
        rule.imageChecks().size() > 1 ? check.source().key() : "",
        head,
        tail,
        used,
        frame.exemptions(exceptions));
  }

  private Part part(
      String kind,
      String suffix,
      ObjectNode head,
      ObjectNode tail,
      List<Cel> used,
      List<Part.Exemption> exemptions) {
    return new Part(
        kind,
        List.of(rule.name().text()),
        suffix,
        head,
        draft.variables().usedBy(used),
        tail,
        exemptions);
  }
}
