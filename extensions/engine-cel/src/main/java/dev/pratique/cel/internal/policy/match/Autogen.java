package dev.pratique.cel.internal.policy.match;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Operation;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.model.MatchResources;
import dev.pratique.cel.internal.policy.model.MutatingSpec;
import dev.pratique.cel.internal.policy.model.ResourceRule;
import dev.pratique.cel.internal.policy.model.ValidatingSpec;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.PodControllers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Extends a policy for Pods to their controllers.
 *
 * <p>Kyverno makes a copy of the policy for each place where a template can be, with the text
 * {@code object.spec} replaced by the path to it. Here each expression is compiled once: {@code
 * object.spec} becomes {@code _bject.spec}, a name that stands for the Pod or the template at run
 * time. It has the same length, so diagnostics still point into the author's text. Immutable.
 */
public final class Autogen {
  private final List<PodControllers.Controller> controllers;
  private final Set<Operation> operations = EnumSet.noneOf(Operation.class);
  private final ResourceMatcher matcher;

  private Autogen(MatchResources written, List<PodControllers.Controller> controllers) {
    this.controllers = controllers;
    AutogenScope.podRules(written).forEach(rule -> operations.addAll(rule.operations()));
    MatchResources match = PodSubresources.addTo(written);
    List<ResourceRule> rules = new ArrayList<>(match.rules());
    for (ResourceRule rule : AutogenScope.podRules(written)) {
      controllers.forEach(controller -> rules.add(forController(rule, controller)));
    }
    this.matcher = new ResourceMatcher(match.withRules(rules), match.rules(), this::templatePath);
  }

  public static Autogen of(ValidatingSpec spec) {
    MatchResources match = spec.common().match();
    return new Autogen(
        match, AutogenScope.controllers(match, spec.autogen(), spec.expressions(), false));
  }

  /** A policy with targets is about them, so its trigger is not extended. */
  public static Autogen of(MutatingSpec spec) {
    MatchResources match = spec.common().match();
    return new Autogen(
        match,
        spec.targets() != null
            ? List.of()
            : AutogenScope.controllers(match, spec.autogen(), spec.expressions(), true));
  }

  private static ResourceRule forController(
      ResourceRule rule, PodControllers.Controller controller) {
    return new ResourceRule(
        rule.source(),
        rule.label() + " (autogen)",
        List.of(controller.group()),
        List.of("v1"),
        List.of(new ResourceRule.Resource(controller.plural(), "")),
        rule.operations(),
        List.of(),
        rule.scope());
  }

  /** Returns the controllers that the policy is extended to. */
  public List<PodControllers.Controller> controllers() {
    return controllers;
  }

  /** Returns the operations for which it is extended. */
  public Set<Operation> operations() {
    return Collections.unmodifiableSet(operations);
  }

  /** Returns the matcher for Pods, the subresources that change them, and their controllers. */
  public ResourceMatcher matcher() {
    return matcher;
  }

  /** Returns a compiler that reads these parts of a Pod from a controller's template. */
  public ExpressionCompiler redirecting(ExpressionCompiler compiler, PodReferences parts) {
    return controllers.isEmpty()
        ? compiler
        : compiler.extending(Autogen::declare).rewriting(parts::mark);
  }

  private static CelEnvironment declare(CelEnvironment environment) {
    return environment
        .withInput("_bject", "dyn", inputs -> pod(Run.of(inputs).object(), Run.of(inputs)))
        .withInput("_ldObject", "dyn", inputs -> pod(Run.of(inputs).oldObject(), Run.of(inputs)))
        .withInput(
            "_equest.object",
            "dyn",
            inputs -> pod(Run.of(inputs).request().path("object"), Run.of(inputs)))
        .withInput(
            "_equest.oldObject", "dyn", inputs -> pod(Run.of(inputs).oldObject(), Run.of(inputs)));
  }

  /** Returns the names that stand for a subject's object or its Pod, with the way to each. */
  public Map<String, List<String>> inputsOf(Subject subject) {
    return Map.of("object", List.of(), "_bject", templatePath(subject));
  }

  /** Tells a run where its object keeps the Pod. */
  public <R extends Run> R aim(R run) {
    run.setTemplatePath(templatePath(run.context().subject()));
    return run;
  }

  private List<String> templatePath(Subject subject) {
    if (!subject.group().isEmpty() && !subject.request().isPayload()) {
      for (PodControllers.Controller controller : controllers) {
        if (controller.plural().equals(subject.plural())
            && controller.group().equals(subject.group())) {
          return controller.templatePath();
        }
      }
    }
    return List.of();
  }

  /** Returns a fixed message with the paths in it leading into a template, as Kyverno words it. */
  public static String reword(String message, List<String> templatePath) {
    if (templatePath.isEmpty() || !message.contains("bject.")) {
      return message;
    }
    String template = "." + String.join(".", templatePath);
    String reworded = message;
    for (String root : List.of("object", "oldObject")) {
      reworded =
          reworded
              .replace(root + ".spec", root + template + ".spec")
              .replace(root + ".metadata", root + template + ".metadata")
              .replace(root + template + ".metadata.namespace", root + ".metadata.namespace");
    }
    return reworded;
  }

  private static JsonNode pod(JsonNode object, Run run) {
    JsonNode found = object;
    List<String> path = run.templatePath();
    for (int i = 0; i < path.size() && !Json.isAbsent(object); i++) {
      found = found.get(path.get(i));
      if (found == null) {
        throw CelException.noSuchKey(path.get(i));
      }
    }
    return found;
  }
}
