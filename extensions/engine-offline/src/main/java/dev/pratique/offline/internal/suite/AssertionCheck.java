package dev.pratique.offline.internal.suite;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Position;
import dev.pratique.RuleResult;
import dev.pratique.internal.classic.jmespath.ExpressionCompiler;
import dev.pratique.internal.classic.validate.assertion.AssertionTree;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.offline.internal.file.StrictFields;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One entry of {@code checks}: assertion trees that choose results, and others that judge them. */
public final class AssertionCheck {
  private final Position position;
  private final Settings settings = Settings.defaults();
  private final @Nullable AssertionTree resource;
  private final @Nullable AssertionTree policy;
  private final @Nullable AssertionTree rule;
  private final @Nullable AssertionTree mustHold;
  private final @Nullable AssertionTree mustNotHold;

  private AssertionCheck(Field entry) {
    ExpressionCompiler expressions = new ExpressionCompiler(settings);
    Field fields = StrictFields.only(entry, List.of("match", "assert", "error"));
    Field match = StrictFields.only(fields.get("match"), List.of("resource", "policy", "rule"));
    this.position = entry.position();
    this.resource = tree(match.get("resource"), expressions);
    this.policy = tree(match.get("policy"), expressions);
    this.rule = tree(match.get("rule"), expressions);
    this.mustHold = tree(fields.get("assert"), expressions);
    this.mustNotHold = tree(fields.get("error"), expressions);
    if (mustHold == null && mustNotHold == null) {
      entry.error(Code.MISSING_FIELD, "this check asserts nothing", "add `assert` or `error`");
    }
  }

  static AssertionCheck read(Field entry) {
    return new AssertionCheck(entry);
  }

  private static @Nullable AssertionTree tree(Field field, ExpressionCompiler expressions) {
    return field.hasContent() ? AssertionTree.compile(field, expressions) : null;
  }

  /** Returns a assessment for each result and each of {@code assert} and {@code error}. */
  public List<Assessment> check(
      List<EvaluatedResource> evaluated, TestSelector selector, Consumer<RuleResult> confirmed) {
    Assessment.Label whole = new Assessment.Label(position, "", "", "", "check");
    List<Assessment> assessments = new ArrayList<>();
    boolean matched = false;
    try {
      for (EvaluatedResource resource : evaluated) {
        for (RuleResult result : resource.results()) {
          if (matches(resource, result)) {
            matched = true;
            if (selector.selects(
                result.policy().qualifiedName(),
                result.rule().name(),
                resource.id().namespace(),
                resource.id().name())) {
              List<Assessment> own = check(resource, result);
              assessments.addAll(own);
              if (own.stream().allMatch(assessment -> assessment.kind() == Assessment.Kind.MET)) {
                confirmed.accept(result);
              }
            }
          }
        }
      }
    } catch (EvaluationException e) {
      return List.of(whole.unmet("The check cannot be evaluated: " + e.getMessage(), ""));
    }
    return matched ? assessments : List.of(whole.unchecked("The check matches no result", ""));
  }

  private boolean matches(EvaluatedResource resource, RuleResult result) {
    return failures(this.resource, resource.resource()).isEmpty()
        && failures(policy, result.policy().manifest().tree()).isEmpty()
        && failures(rule, Json.object().put("name", result.rule().name())).isEmpty();
  }

  private List<Assessment> check(EvaluatedResource resource, RuleResult result) {
    List<Assessment> assessments = new ArrayList<>();
    Assessment.Label label =
        new Assessment.Label(
            position,
            result.policy().qualifiedName(),
            result.rule().name(),
            resource.id().toString(),
            "check");
    JsonNode facts = facts(result);
    Function<String, Assessment> unmet =
        reason ->
            label
                .unmet(reason, resource.explain(List.of(result.rule())))
                .withMessage(result.message());
    if (mustHold != null) {
      String failures = failures(mustHold, facts);
      assessments.add(
          failures.isEmpty()
              ? label.met(result.message())
              : unmet.apply("`assert` does not hold: " + failures));
    }
    if (mustNotHold != null) {
      assessments.add(
          failures(mustNotHold, facts).isEmpty()
              ? unmet.apply("`error` holds, but should not")
              : label.met(result.message()));
    }
    return assessments;
  }

  private String failures(@Nullable AssertionTree tree, JsonNode value) {
    return tree == null
        ? ""
        : tree.check(value, Scope.empty(Environment.of(settings))).stream()
            .map(AssertionTree.Failure::message)
            .collect(Collectors.joining("; "));
  }

  private static JsonNode facts(RuleResult result) {
    String type =
        switch (result.rule().type()) {
          case MUTATE, MUTATE_EXISTING -> "Mutation";
          case VERIFY_IMAGES -> "ImageVerify";
          case VALIDATE -> "Validation";
          case GENERATE -> "Generation";
          case CLEANUP -> "Deletion";
        };
    ObjectNode facts =
        Json.object()
            .put("name", result.rule().name())
            .put("ruleType", type)
            .put("status", Descriptions.word(result.status()))
            .put("message", result.message());
    facts.set("exceptions", Json.array(result.exceptions()));
    ObjectNode properties = facts.putObject("properties");
    result.properties().forEach(properties::put);
    return facts;
  }
}
