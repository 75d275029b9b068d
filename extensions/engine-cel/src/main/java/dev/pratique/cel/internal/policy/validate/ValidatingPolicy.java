package dev.pratique.cel.internal.policy.validate;

import dev.pratique.Operation;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.policy.match.Autogen;
import dev.pratique.cel.internal.policy.match.PodReferences;
import dev.pratique.cel.internal.policy.model.ValidatingSpec;
import dev.pratique.cel.internal.policy.run.AuditAnnotations;
import dev.pratique.cel.internal.policy.run.Conditions;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleBody;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Shortcut;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.json.Demand;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a ValidatingPolicy for resources or JSON payloads. Immutable. */
public final class ValidatingPolicy implements RuleBody {
  /** The report property that says which validation failed or had no answer, from 0. */
  public static final String VALIDATION_INDEX = "cel.validationIndex";

  private static final Outcome.Single PASS = Outcome.pass("success");
  private static final Outcome.Single SKIP = Outcome.skip("skip");

  private final Autogen autogen;
  private final boolean onlyValidates;
  private final Conditions conditions;
  private final Validations validations;
  private final AuditAnnotations annotations;

  public ValidatingPolicy(ValidatingSpec spec, Autogen autogen, ExpressionCompiler base) {
    ExpressionCompiler compiler =
        autogen
            .redirecting(base, PodReferences.SPEC_AND_METADATA)
            .withVariables(spec.common().variables());
    this.autogen = autogen;
    this.onlyValidates =
        spec.common().matchConditions().isEmpty() && spec.common().auditAnnotations().isEmpty();
    this.conditions = new Conditions(spec.common().matchConditions(), compiler);
    this.validations = new Validations(spec.validations(), compiler);
    this.annotations = new AuditAnnotations(spec.common().auditAnnotations(), compiler);
  }

  @Override
  public Outcome evaluate(RuleContext context) {
    Run run = autogen.aim(new Run(context, MessageStyle.KYVERNO));
    try {
      Outcome unmatched =
          conditions.check(
              run, context.environment().options().isBackgroundScan() ? Outcome.none() : SKIP);
      if (unmatched != null) {
        return unmatched;
      }
      Validations.Breach breach = validations.firstBreach(run, 0);
      return breach == null ? annotations.addTo(PASS, run) : outcomeOf(breach, run);
    } catch (CelException e) {
      return Outcome.error("failed to load context: " + e.getMessage());
    }
  }

  @Override
  public @Nullable Shortcut shortcut(Subject sample) {
    Demand demand =
        onlyValidates && sample.operation() != Operation.DELETE
            ? validations.demand(autogen.inputsOf(sample), sample.environment().budget().limits())
            : null;
    return demand == null ? null : new Shortcut(demand, PASS);
  }

  private Outcome outcomeOf(Validations.Breach breach, Run run) {
    Outcome.Single outcome;
    try {
      outcome = annotations.addTo(validations.failure(breach, run), run);
    } catch (CelException e) {
      outcome = Outcome.error("error: " + e.getMessage());
    }
    Map<String, String> properties = new LinkedHashMap<>(outcome.properties());
    properties.putIfAbsent(VALIDATION_INDEX, Integer.toString(breach.index()));
    return outcome.withProperties(Collections.unmodifiableMap(properties));
  }
}
