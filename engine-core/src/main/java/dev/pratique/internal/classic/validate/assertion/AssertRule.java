package dev.pratique.internal.classic.validate.assertion;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.Operation;
import dev.pratique.internal.classic.condition.Culprits;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.provenance.Derivation;
import dev.pratique.internal.classic.provenance.Provenance;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.rule.ExcusableBody;
import dev.pratique.internal.classic.validate.assertion.AssertionTree.Failure;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.List;

/** Checks a request with an assertion tree. Each failed assertion is a result of its own. */
public final class AssertRule implements ExcusableBody {
  private static final String OBJECT = "/object";
  private static final List<String> USER_FIELDS = List.of("roles", "clusterRoles", "userInfo");

  private final AssertionTree tree;
  private final TemplateCompiler templates;
  private final List<String> contextNames;
  private final boolean readsUser;
  private final boolean readsNamespaceLabels;
  private final Outcome passed;

  private AssertRule(RuleSpec rule, Field assertion, ClassicToolchain toolchain) {
    this.tree = AssertionTree.compile(assertion, toolchain.templates().expressions());
    this.templates = toolchain.templates();
    this.contextNames = rule.context().stream().map(entry -> entry.name().text()).toList();
    // These two may have to be looked up, so they are only there for a tree that names them.
    String text = JsonText.write(assertion.json());
    this.readsUser = text.contains("admissionInfo");
    this.readsNamespaceLabels = text.contains("namespaceLabels");
    this.passed = Outcome.pass("Validation rule '" + rule.name().text() + "' passed.");
  }

  public static ExcusableBody compile(
      RuleSpec rule, CheckSpec.Assert assertion, ClassicToolchain toolchain) {
    return new AssertRule(rule, assertion.source(), toolchain);
  }

  @Override
  public Outcome evaluate(ClassicContext context) {

    List<Failure> failures;
    try {
      failures = failures(payload(context.subject()), context);
    } catch (EvaluationException e) {
      return Outcome.error("failed to apply assertion: " + e.getMessage());
    }
    if (failures.isEmpty()) {
      return passed;
    }
    Trace trace = context.environment().trace();
    List<Outcome> results = failures.stream().map(failure -> result(failure, trace)).toList();
    return results.size() == 1 ? results.get(0) : Outcome.all(results);
  }

  @Override
  public void findOffences(ClassicContext context, Offences offences) {
    JsonNode payload = payload(context.subject());
    for (Failure failure : failures(payload, context)) {
      if (failure.path().startsWith(OBJECT)) {
        offences.noteConcernsObject();
      }
      Offences there = offences.atPointer(failure.path(), payload);
      if (payload.at(failure.path()).isMissingNode()) {
        there.addMissing();
      } else {
        // The index of an element says nothing about which one it is.
        Offences atKey = there.at(failure.location().replaceAll("\\[\\d+]", "[]"));
        atKey.addValue(TextNode.valueOf(failure.reason()));
        if (failure.origin() != null) {
          Derivation value =
              failure
                  .origin()
                  .from(
                      Derivation.request(payload, payload.path("object")),
                      new Provenance(templates, context.scope()));
          Culprits culprits = new Culprits("", context.environment().budget());
          culprits.addValues(List.of(value));
          culprits.found().forEach(culprit -> culprit.addTo(atKey));
        }
      }
    }
  }

  private List<Failure> failures(JsonNode payload, ClassicContext context) {
    Scope bindings = Scope.empty(context.environment());
    for (String name : contextNames) {
      bindings = bindings.withLazy(name, () -> context.scope().lookup(name));
    }
    return tree.check(payload, bindings);
  }

  private static Outcome result(Failure failure, Trace trace) {
    trace.step(Explanation.Kind.VIOLATION, "%v", TextNode.valueOf(failure.message()));
    String path =
        failure.path().startsWith(OBJECT + "/") ? failure.path().substring(OBJECT.length()) : "";
    return Outcome.fail(failure.message())
        .withViolations(List.of(new Failure(path, failure.location(), failure.reason(), null)));
  }

  private JsonNode payload(Subject subject) {
    ObjectNode payload = Json.object();
    payload.set(
        "object", subject.operation() == Operation.DELETE ? Json.object() : subject.resource());
    payload.set("oldObject", subject.request().oldResource().orElseGet(Json::object));
    payload.put("operation", subject.operation().name());
    payload.put("admissionOperation", !subject.environment().options().isBackgroundScan());
    payload
        .putObject("resourceKind")
        .put("group", subject.group())
        .put("version", subject.version())
        .put("kind", subject.kind())
        .put("subResource", subject.subresource());
    payload
        .putObject("requestResource")
        .put("group", subject.group())
        .put("version", subject.version())
        .put("resource", subject.plural());
    if (readsNamespaceLabels) {
      payload.set("namespaceLabels", Json.shallowCopy(subject.namespaceLabels()));
    }
    if (readsUser) {
      ObjectNode user = payload.putObject("admissionInfo");
      USER_FIELDS.forEach(field -> user.set(field, subject.requestJson().get(field)));
    }
    return payload;
  }
}
