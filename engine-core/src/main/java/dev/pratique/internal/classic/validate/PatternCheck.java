package dev.pratique.internal.classic.validate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Status;
import dev.pratique.internal.classic.model.CheckSpec;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.validate.pattern.Mismatch;
import dev.pratique.internal.classic.validate.pattern.Pattern;
import dev.pratique.internal.classic.validate.pattern.PatternVerdict;
import dev.pratique.internal.classic.validate.pattern.TextPattern;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Shortcut;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Demand;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** {@code pattern}, or {@code anyPattern}, which passes if one of its alternatives does. */
final class PatternCheck implements Check {
  private final boolean isAnyPattern;
  private final RuleMessages wording;
  private final @Nullable Template template;
  private final Pattern[] patterns;
  private final Outcome[] passed;

  PatternCheck(CheckSpec spec, TemplateCompiler templates, RuleMessages wording) {
    Field source = spec.source();
    this.isAnyPattern = spec instanceof CheckSpec.AnyPattern;
    this.wording = wording;
    Template compiled = templates.compile(source);
    JsonNode constant = compiled.constant();
    this.template = constant == null ? compiled : null;
    if (isAnyPattern && constant != null && !constant.isArray()) {
      source.error(
          Code.WRONG_TYPE,
          "`anyPattern` must be a list",
          "start each pattern with `-`, or use `pattern`");
    }
    JsonNode written = constant == null ? source.json() : constant;
    this.patterns = new Pattern[isAnyPattern ? (written.isArray() ? written.size() : 0) : 1];
    this.passed = new Outcome[patterns.length];
    for (int i = 0; i < patterns.length; i++) {
      patterns[i] = Pattern.of(isAnyPattern ? written.get(i) : written);
      passed[i] = Outcome.pass(isAnyPattern ? wording.passed(i) : wording.passed());
    }
  }

  @Override
  public Outcome run(RuleContext context, Scope scope, @Nullable JsonNode element) {
    Pattern[] filled = patterns;
    if (template != null) {
      JsonNode substituted;
      try {
        substituted = template.render(scope);
      } catch (EvaluationException e) {
        return Outcome.error("variable substitution failed: " + e.getMessage());
      }
      if (isAnyPattern && !substituted.isArray()) {
        return Outcome.error("failed to deserialize anyPattern, expected type array");
      }
      filled = fill(substituted);
    }
    // Kyverno takes an empty element for none.
    boolean narrowed = element != null && !element.isEmpty();
    if (!narrowed && scope.isDeletion()) {
      return Outcome.none();
    }
    JsonNode target = narrowed ? requireNonNull(element) : context.resource();
    Budget budget = scope.environment().budget();
    Trace trace = scope.environment().trace();
    for (int i = 0; i < filled.length; i++) {
      if (trace.isOn()) {
        filled[i].explainAbsentFields(target, trace);
      }
      if (filled[i].matches(target, budget)) {
        return i < passed.length ? passed[i] : Outcome.pass(wording.passed(i));
      }
    }
    return isAnyPattern
        ? describeAlternatives(filled, target, context, scope)
        : describe(filled[0], target, context, scope);
  }

  /** A pass names its alternative, so only the first has a shortcut. */
  @Nullable Shortcut shortcut() {
    Demand demand = template == null && patterns.length > 0 ? patterns[0].demand() : null;
    return demand == null ? null : new Shortcut(demand, passed[0]);
  }

  @Override
  public void findOffences(
      RuleContext context, Scope scope, @Nullable JsonNode element, Offences offences) {
    Pattern[] filled = template == null ? patterns : fill(template.render(scope));
    JsonNode target = element == null || element.isEmpty() ? context.resource() : element;
    Budget budget = scope.environment().budget();
    if (Arrays.stream(filled).anyMatch(pattern -> pattern.matches(target, budget))) {
      return;
    }
    offences.noteConcernsObject();
    for (int i = 0; i < filled.length; i++) {
      for (Mismatch mismatch : filled[i].describe(target, budget, Integer.MAX_VALUE).mismatches()) {
        addOffences(
            mismatch,
            offences.at(Integer.toString(i)).atPointer(mismatch.pointer(), target),
            budget);
      }
    }
  }

  private static void addOffences(Mismatch mismatch, Offences offences, Budget budget) {
    for (JsonNode culprit : mismatch.culprits()) {
      if (Json.isAbsent(culprit)) {
        offences.addMissing();
      } else if (mismatch.wanted().isTextual()) {
        offences.addBeyondBound(
            culprit,
            earlier ->
                TextPattern.of(mismatch.wanted().textValue())
                    .isNoFurtherOff(culprit, earlier, budget));
      } else {
        offences.addValue(culprit);
      }
    }
  }

  private Pattern[] fill(JsonNode substituted) {
    Pattern[] filled = new Pattern[isAnyPattern ? substituted.size() : 1];
    for (int i = 0; i < filled.length; i++) {
      JsonNode source = isAnyPattern ? substituted.get(i) : substituted;
      filled[i] = i < patterns.length ? patterns[i].filledWith(source) : Pattern.of(source);
    }
    return filled;
  }

  private Outcome describe(Pattern pattern, JsonNode target, RuleContext context, Scope scope) {
    PatternVerdict verdict = verdict(pattern, target, scope.environment());
    if (verdict.status() == Status.SKIP) {
      return Outcome.skip(verdict.message());
    }
    return Outcome.of(verdict.status(), wording.patternFailed(verdict, scope))
        .withViolations(Violations.ofPattern(verdict.mismatches(), target, context));
  }

  private Outcome describeAlternatives(
      Pattern[] alternatives, JsonNode target, RuleContext context, Scope scope) {
    if (alternatives.length == 0) {
      return Outcome.pass(wording.message().text());
    }
    StringJoiner skips = new StringJoiner(" ");
    StringJoiner failures = new StringJoiner(" ");
    List<Mismatch> mismatches = new ArrayList<>();
    for (int i = 0; i < alternatives.length; i++) {
      PatternVerdict verdict = verdict(alternatives[i], target, scope.environment());
      (verdict.status() == Status.SKIP ? skips : failures).add(wording.alternative(i, verdict));
      mismatches.addAll(verdict.mismatches());
    }
    if (failures.length() == 0) {
      return Outcome.skip(skips.toString());
    }
    return Outcome.fail(wording.alternativesFailed(failures.toString(), scope))
        .withViolations(Violations.ofPattern(mismatches, target, context));
  }

  private static PatternVerdict verdict(Pattern pattern, JsonNode target, Environment environment) {
    return pattern.describe(
        target,
        environment.budget(),
        environment.options().listsAllViolations() ? Violations.MOST_PER_RULE : 1);
  }
}
