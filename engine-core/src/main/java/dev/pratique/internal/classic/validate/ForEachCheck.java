package dev.pratique.internal.classic.validate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Status;
import dev.pratique.Violation;
import dev.pratique.internal.classic.condition.Culprits;
import dev.pratique.internal.classic.foreach.Loop;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.provenance.Derivation;
import dev.pratique.internal.classic.provenance.Location;
import dev.pratique.internal.classic.provenance.Provenance;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.extension.Ground;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code foreach}: the first element that fails or cannot be checked decides, and there is no
 * result if no element was checked.
 *
 * <p>A list that is not there has no elements, since policies rely on that for optional fields.
 * Kyverno also passes over any other list, and any preconditions, that cannot be evaluated. Here
 * that is an error, unless Kyverno would go on to an element that decides.
 */
final class ForEachCheck implements Check {
  record Entry(Loop loop, Check body) {}

  private static final Outcome.Single PASSED = Outcome.pass("rule passed");

  private final List<Entry> entries;

  private final TemplateCompiler templates;

  ForEachCheck(List<Entry> entries, TemplateCompiler templates) {
    this.templates = templates;
    this.entries = entries;
  }

  @Override
  public Outcome run(RuleContext context, Scope scope, @Nullable JsonNode outer) {
    boolean listsAll = scope.environment().options().listsAllViolations();
    Outcome result = Outcome.none();
    List<Outcome> passedOver = new ArrayList<>(0);
    Outcome.Single failure = null;
    List<Violation> violations = List.of();
    List<Ground> grounds = List.of();
    for (int e = 0; e < entries.size(); e++) {
      Entry entry = entries.get(e);
      JsonNode elements;
      try {
        elements = entry.loop.elementsIfPresent(scope);
      } catch (EvaluationException cause) {
        passedOver.add(Outcome.error(cause.getMessage()));
        continue;
      }
      for (int i = 0; i < elements.size(); i++) {
        Outcome checked = check(entry, elements.get(i), i, outer, scope, context, passedOver);
        if (!(checked instanceof Outcome.Single outcome)) {
          continue;
        }
        if (outcome.status() == Status.PASS) {
          result = PASSED;
        } else if (outcome.status() == Status.ERROR && failure == null) {
          return outcome;
        } else if (outcome.status() == Status.FAIL) {
          if (!listsAll) {
            return outcome;
          }
          if (failure == null) {
            failure = outcome;
            violations = new ArrayList<>();
            grounds = new ArrayList<>();
          }
          violations.addAll(outcome.violations());
          if (scope.environment().options().tellsViolationsApart()) {
            grounds.addAll(outcome.grounds());
          }
          if (violations.size() >= Violations.MOST_PER_RULE) {
            return failure.withViolations(violations).withGrounds(grounds);
          }
        }
      }
    }
    if (failure != null) {
      return failure.withViolations(violations).withGrounds(grounds);
    }
    return passedOver.isEmpty() ? result : passedOver.get(0);
  }

  private static Outcome check(
      Entry entry,
      JsonNode element,
      int index,
      @Nullable JsonNode outer,
      Scope scope,
      RuleContext context,
      List<Outcome> passedOver) {
    if (element.isNull()) {
      return Outcome.none();
    }
    JsonNode target;
    try {
      target = entry.loop.narrowsTo(element) ? element : outer;
    } catch (EvaluationException noMap) {
      return Outcome.error("failed to process foreach: " + noMap.getMessage());
    }
    Scope inner = entry.loop.enter(scope, element, index, context);
    try {
      if (!entry.loop.admitsToValidation(inner)) {
        return Outcome.none();
      }
    } catch (EvaluationException e) {
      if (passedOver.isEmpty()) {
        passedOver.add(worded(Outcome.error(Preconditions.ERROR + e.getMessage())));
      }
      return Outcome.none();
    }
    return entry.body.run(context, inner, target).map(ForEachCheck::worded);
  }

  private static Outcome.Single worded(Outcome.Single outcome) {
    return outcome.status() == Status.FAIL || outcome.status() == Status.ERROR
        ? outcome.reworded("validation failure: " + outcome.message())
        : outcome;
  }

  @Override
  public void findOffences(
      RuleContext context, Scope scope, @Nullable JsonNode outer, Offences offences) {
    for (int e = 0; e < entries.size(); e++) {
      Entry entry = entries.get(e);
      Offences inLoop = offences.at(Integer.toString(e));
      inLoop.noteWhetherReadsObject(entry.loop.source());
      JsonNode elements = entry.loop.elementsIfPresent(scope);
      List<Derivation> origins =
          new Provenance(templates, scope).ofElements(entry.loop.source(), elements);
      for (int i = 0; i < elements.size(); i++) {
        JsonNode element = elements.get(i);
        if (element.isNull()) {
          continue;
        }
        Location origin = origins.get(i).location();
        Offences inElement = (origin == null ? inLoop : origin.in(inLoop)).atElement(element);
        if (entry.body.failsForEverything()) {
          Culprits culprits = new Culprits("list", scope.environment().budget());
          culprits.addMember(origins.get(i));
          culprits.found().forEach(culprit -> culprit.addTo(inElement));
        }
        try {
          Scope inner = entry.loop.enter(scope, element, i, context);
          if (entry.loop.admitsToValidation(inner)) {
            entry.body.findOffences(
                context, inner, entry.loop.narrowsTo(element) ? element : outer, inElement);
          }
        } catch (EvaluationException unchecked) {
          // It may hide any violation, so it is old only if nothing in it has changed.
          inElement.at("unchecked").addValue(element);
        }
      }
    }
  }
}
