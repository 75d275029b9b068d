package dev.pratique.cel.internal.policy.translation;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.FailurePolicy;
import dev.pratique.Operation;
import dev.pratique.cel.internal.policy.exception.PolicyException;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.match.PodSubresources;
import dev.pratique.cel.internal.policy.model.CelText;
import dev.pratique.cel.internal.policy.model.CommonSpec;
import dev.pratique.cel.internal.policy.model.ExceptionSpec;
import dev.pratique.cel.internal.policy.model.MatchResources;
import dev.pratique.cel.internal.policy.model.MutatingSpec;
import dev.pratique.cel.internal.policy.model.NamedExpression;
import dev.pratique.cel.internal.policy.model.ResourceRule;
import dev.pratique.cel.internal.policy.model.ValidatingSpec;
import dev.pratique.internal.extension.translation.CelSource;
import dev.pratique.internal.extension.translation.NativeDraft;
import dev.pratique.internal.extension.translation.Translator;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Translates a ValidatingPolicy or a MutatingPolicy, with its exceptions. */
public final class KyvernoTranslator {
  private final CommonSpec common;
  private final NativeDraft draft;
  private final NativeExpressions expressions;

  private KyvernoTranslator(CommonSpec common, NativeDraft draft) {
    this.common = common;
    this.draft = draft;
    this.expressions = new NativeExpressions(draft);
  }

  public static Translator of(ValidatingSpec spec, Autogen autogen) {
    return draft -> {
      CommonSpec common = spec.common();
      draft.begin(
          "ValidatingAdmissionPolicy", "vpol-" + common.name(), spec.autogen().wantsNativePolicy());
      KyvernoTranslator translator = new KyvernoTranslator(common, draft);
      translator.writeCommon(autogen, spec.expressions(), EnumSet.allOf(Operation.class));
      translator.expressions.addValidations(spec.validations(), common.auditAnnotations());
      // The API server refuses the two together.
      List<String> actions = spec.actions().names();
      draft
          .binding()
          .set(
              "validationActions",
              Json.array(
                  actions.stream()
                      .distinct()
                      .filter(each -> !(each.equals("Warn") && actions.contains("Deny")))
                      .toList()));
      if (common.failurePolicy() == FailurePolicy.IGNORE) {
        draft.noteGap(
            "an error in a validation denies, but the API server ignores it under `failurePolicy: Ignore`");
      }
    };
  }

  public static Translator of(MutatingSpec spec, Autogen autogen) {
    return draft -> {
      draft.begin(
          "MutatingAdmissionPolicy",
          "mpol-" + spec.common().name(),
          spec.autogen().wantsNativePolicy());
      draft.refuseIf(spec.targets() != null, "the policy changes targets, and not the request");
      draft.refuseIf(
          spec.common().failurePolicy() == FailurePolicy.IGNORE && spec.mutations().size() > 1,
          "under `failurePolicy: Ignore` the API server would apply some of the mutations where another fails");
      draft.refuseIf(spec.replacesAtomicFields(), "the API server has no `useServerSideApply`");
      KyvernoTranslator translator = new KyvernoTranslator(spec.common(), draft);
      translator.writeCommon(
          autogen, spec.expressions(), EnumSet.complementOf(EnumSet.of(Operation.DELETE)));
      translator.expressions.addMutations(spec.mutations());
      draft.spec().put("reinvocationPolicy", spec.reinvoked() ? "IfNeeded" : "Never");
      if (!spec.common().auditAnnotations().isEmpty()) {
        draft.noteGap("`auditAnnotations`, which a MutatingAdmissionPolicy lacks");
      }
    };
  }

  private void writeCommon(Autogen autogen, List<CelText> all, Set<Operation> served) {
    draft.refuseIf(
        !autogen.controllers().isEmpty(),
        "autogen extends the policy to Pod controllers; set `autogen.podControllers.controllers` to `[]`");
    draft
        .spec()
        .put("failurePolicy", common.failurePolicy() == FailurePolicy.IGNORE ? "Ignore" : "Fail");
    writeConstraints(served);
    expressions.addConditions(common.matchConditions());

    List<ExceptionSpec> inForce =
        draft.exceptions(PolicyException.class).stream()
            .map(PolicyException::spec)
            .filter(each -> each.expiresAt().filter(draft.now()::isAfter).isEmpty())
            .toList();
    for (ExceptionSpec exception : inForce) {
      draft.refuseIf(
          exception.expiresAt().isPresent(),
          "exception `" + exception.name() + "` expires, and the API server's CEL has no clock");
      if (exception.isFull()) {
        List<NamedExpression> conditions = exception.matchConditions();
        draft.addCondition(
            conditions.isEmpty() ? "" : conditions.get(0).name(), "!" + covers(exception));
      }
    }
    // A variable sees only those before it.
    boolean listsComeFirst =
        !NativeExpressions.exceptionListsIn(
                common.variables().stream().map(NamedExpression::expression))
            .isEmpty();
    expressions.addVariables(listsComeFirst ? List.of() : common.variables());
    for (String list : NativeExpressions.exceptionListsIn(all.stream())) {
      if (list.equals("allowedImages") || list.equals("allowedValues")) {
        expressions.addVariable(
            list,
            joined(
                inForce,
                list.equals("allowedImages")
                    ? ExceptionSpec::images
                    : ExceptionSpec::allowedValues),
            "exceptions." + list);
      }
    }
    expressions.addVariables(listsComeFirst ? common.variables() : List.of());
  }

  private String joined(
      List<ExceptionSpec> exceptions, Function<ExceptionSpec, List<String>> list) {
    List<String> terms = new ArrayList<>();
    for (ExceptionSpec each : exceptions) {
      if (!list.apply(each).isEmpty()) {
        String values = CelSource.list(list.apply(each));
        terms.add(
            each.matchConditions().isEmpty()
                ? values
                : "(" + covers(each) + " ? " + values + " : [])");
      }
    }
    return terms.isEmpty() ? "[]" : String.join(" + ", terms);
  }

  /** Returns, in parentheses, the condition under which an exception applies. */
  private String covers(ExceptionSpec exception) {
    List<String> conditions =
        exception.matchConditions().stream()
            .map(
                each ->
                    expressions.condition(
                        each.expression(), "in exception `" + exception.name() + "`, "))
            .map(CelSource::parenthesized)
            .toList();
    return conditions.size() == 1
        ? conditions.get(0)
        : "(" + (conditions.isEmpty() ? "true" : String.join(" && ", conditions)) + ")";
  }

  private void writeConstraints(Set<Operation> served) {
    MatchResources match = common.match();
    MatchResources extended = PodSubresources.addTo(match);
    ObjectNode constraints = draft.constraints();
    ArrayNode rules = write(match.rules(), served);
    draft.refuseIf(
        rules.isEmpty(), "`matchConstraints` cover no request that the API server would pass on");
    constraints.set("resourceRules", rules);
    draft
        .subresourceRules()
        .addAll(
            write(extended.rules().subList(match.rules().size(), extended.rules().size()), served));
    if (!match.exclusions().isEmpty()) {
      constraints.set("excludeResourceRules", write(extended.exclusions(), served));
    }
    if (!match.namespaceSelector().selectsEverything()) {
      constraints.set("namespaceSelector", match.namespaceSelector().toJson());
    }
    if (!match.objectSelector().selectsEverything()) {
      constraints.set("objectSelector", match.objectSelector().toJson());
    }
    constraints.put("matchPolicy", match.isExact() ? "Exact" : "Equivalent");
  }

  /** Leaves out the rules that match nothing, which the API server refuses. */
  private static ArrayNode write(List<ResourceRule> rules, Set<Operation> served) {
    ArrayNode written = Json.array();
    for (ResourceRule rule : rules) {
      List<String> operations =
          rule.operations().stream()
              .filter(served::contains)
              .sorted()
              .map(Operation::name)
              .toList();
      if (Stream.of(operations, rule.groups(), rule.versions(), rule.resources())
          .noneMatch(List::isEmpty)) {
        ObjectNode entry = written.addObject().put("scope", rule.scope());
        entry.set("apiGroups", Json.array(rule.groups()));
        entry.set("apiVersions", Json.array(rule.versions()));
        entry.set("operations", Json.array(operations));
        entry.set(
            "resources",
            Json.array(rule.resources().stream().map(ResourceRule.Resource::toString).toList()));
        if (!rule.names().isEmpty()) {
          entry.set("resourceNames", Json.array(rule.names()));
        }
      }
    }
    return written;
  }
}
