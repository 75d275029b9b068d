package dev.pratique.cel.internal.policy.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.Operation;
import dev.pratique.cel.internal.language.Activation;
import dev.pratique.cel.internal.language.function.EvaluationInputs;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.cel.internal.library.source.SourceAccess;
import dev.pratique.internal.extension.Exemption;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.spi.Lookup;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One policy on one object: the values of its expressions' names. Not thread-safe. */
public class Run implements SourceAccess {
  private final RuleContext context;
  private final MessageStyle style;
  private JsonNode object;
  private JsonNode params = NullNode.getInstance();
  private List<String> templatePath = List.of();
  private @Nullable Activation activation;
  private @Nullable Set<JsonNode> fetched;
  private @Nullable JsonNode namespaceObject;
  private boolean isReplaying;

  public Run(RuleContext context, MessageStyle style) {
    this.context = context;
    this.style = style;
    this.object =
        context.subject().operation() == Operation.DELETE
            ? NullNode.getInstance()
            : context.resource();
  }

  /** Returns the run behind the host that an input or a function is given. */
  public static Run of(EvaluationInputs host) {
    return (Run) host;
  }

  @Override
  public final RuleContext context() {
    return context;
  }

  public final MessageStyle style() {
    return style;
  }

  public final Trace trace() {
    return context.environment().trace();
  }

  public final Budget budget() {
    return context.environment().budget();
  }

  public final JsonNode object() {
    return object;
  }

  /** Replaces {@code object}. Variables that have been computed keep their values. */
  public final void setObject(JsonNode value) {
    object = value;
  }

  public final JsonNode oldObject() {
    JsonNode old = context.subject().request().oldObject();
    return old == null ? NullNode.getInstance() : old;
  }

  public final JsonNode params() {
    return params;
  }

  public final void setParams(JsonNode value) {
    params = value;
  }

  /**
   * Returns where a controller keeps the Pod that the policy is about; empty for any other object.
   */
  public final List<String> templatePath() {
    return templatePath;
  }

  public final void setTemplatePath(List<String> path) {
    templatePath = path;
  }

  public final JsonNode request() {
    return context.subject().requestJson();
  }

  /** Returns the resource's Namespace, unless the caller gave the name a value of its own. */
  public final JsonNode namespaceObject() {
    if (namespaceObject == null) {
      if (isReplaying) {
        throw new CelException("the Namespace is not looked up to explain a failure");
      }
      namespaceObject = findNamespace();
    }
    return namespaceObject;
  }

  private JsonNode findNamespace() {
    Subject subject = context.subject();
    JsonNode given =
        context
            .environment()
            .options()
            .variables()
            .map(
                values ->
                    values.variables(context.rule(), subject.request()).get("namespaceObject"))
            .orElse(null);
    if (given == null || given.isNull()) {
      if (subject.isNamespace() || subject.namespace().isEmpty()) {
        trace()
            .step(
                Explanation.Kind.VARIABLE,
                "namespaceObject is null, since the resource is in no namespace");
        return NullNode.getInstance();
      }
      if (given != null) {
        explainMissingNamespace(
            "add that Namespace to the resources, or to `namespaces` in the values file");
      }
    }
    try {
      return given != null
          ? given
          : requireNonNullElse(subject.namespaceObject(), NullNode.getInstance());
    } catch (EvaluationException | AbortException e) {
      explainMissingNamespace(
          "give the engine a `namespaces` source that has it, or call `Request.withNamespaceLabels`");
      throw e;
    }
  }

  private void explainMissingNamespace(String remedy) {
    trace()
        .step(
            Explanation.Kind.VARIABLE,
            "namespaceObject needs the Namespace %v, which is not known: " + remedy,
            TextNode.valueOf(context.subject().namespace()));
  }

  /** Does work that evaluates expressions again, during which nothing new is looked up. */
  final <T> T replaying(Supplier<T> work) {
    isReplaying = true;
    try {
      return work.get();
    } finally {
      isReplaying = false;
    }
  }

  /** Returns the value of {@code exceptions}. */
  public final MapValue exceptionLists() {
    return MapValue.wrap(
        Map.of(
            "allowedImages",
            ListValue.copyOf(excepted(PartialException::images)),
            "allowedValues",
            ListValue.copyOf(excepted(PartialException::values))));
  }

  /** Returns the images or the values that the exceptions for this request list. */
  public final List<String> excepted(Function<PartialException, List<String>> list) {
    List<String> all = new ArrayList<>();
    for (Exemption exemption : context.exemptions()) {
      if (exemption instanceof PartialException partial) {
        all.addAll(list.apply(partial));
      }
    }
    return all;
  }

  /**
   * Notes a stored resource that an expression has read, so that a copy of it counts as a clone.
   */
  @Override
  public final void noteFetched(JsonNode resource) {
    if (fetched == null) {
      fetched = Collections.newSetFromMap(new IdentityHashMap<>());
    }
    fetched.add(resource);
  }

  public final boolean wasFetched(JsonNode resource) {
    return fetched != null && fetched.contains(resource);
  }

  final Activation activation() {
    if (activation == null) {
      activation = new Activation(this, budget());
    }
    return activation;
  }

  @Override
  public final Instant now() {
    return context.environment().now();
  }

  @Override
  public final RandomGenerator random() {
    return context.environment().random();
  }

  @Override
  public final Lookup<JsonNode> authorize(JsonNode spec) {
    try {
      return Lookup.ofNullable(context.environment().sources().accessReview(spec));
    } catch (EvaluationException e) {
      return Lookup.failed(e.getMessage());
    }
  }

  @Override
  public final void variableComputed(String name, Object value) {
    if (trace().isOn()) {
      trace().step(Explanation.Kind.VARIABLE, "variables." + name + " is %v", shown(value));
    }
  }

  @Override
  public final CelException variableFailed(String name, CelException cause) {
    if (trace().isOn()) {
      trace()
          .step(
              Explanation.Kind.VARIABLE,
              "variables." + name + " fails: %v",
              TextNode.valueOf(cause.getMessage()));
    }
    return style == MessageStyle.KYVERNO
        ? cause
        : new CelException(
            "composited variable \"" + name + "\" fails to evaluate: " + cause.getMessage());
  }

  /** Returns a value for the trace, on a budget of its own so that tracing changes no result. */
  final JsonNode shown(Object value) {
    try {
      return Values.toJson(value, new Budget(budget().limits(), budget().deadline()));
    } catch (CelException | AbortException e) {
      return TextNode.valueOf("<" + Values.typeName(value) + ">");
    }
  }
}
