package dev.pratique.internal.classic.validate.podsecurity;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableMap;
import dev.pratique.Explanation;
import dev.pratique.Operation;
import dev.pratique.Violation;
import dev.pratique.internal.classic.model.PodSecuritySpec;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.classic.rule.ClassicContext;
import dev.pratique.internal.classic.rule.ExcusableBody;
import dev.pratique.internal.extension.Exemption;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoNumbers;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/** Holds a Pod, or a controller's template, to one level and version of the standards. */
public final class PodSecurityRule implements ExcusableBody {
  private static final String VERSION_PREFIX = "v1.";

  /** About what a finding adds to the message and the violations. */
  static final int BYTES_PER_FINDING = 300;

  private final String ruleName;
  private final String level;
  private final String version;
  private final int minor;
  private final List<Control> controls;
  private final List<Exclusion> exclusions;
  private final Outcome passed;

  private PodSecurityRule(String ruleName, PodSecuritySpec standard) {
    this.ruleName = ruleName;
    this.level = standard.level();
    this.version = standard.version();
    this.minor = minorOf(version);
    this.controls =
        Arrays.stream(Control.values())
            .filter(control -> control.isBaseline() || !level.equals("baseline"))
            .toList();
    this.exclusions = Exclusion.compile(standard.exclusions());
    this.passed = Outcome.pass("Validation rule '" + ruleName + "' passed.");
  }

  public static ExcusableBody compile(String ruleName, PodSecuritySpec standard) {
    return new PodSecurityRule(ruleName, standard);
  }

  private static int minorOf(String version) {
    Long minor =
        version.startsWith(VERSION_PREFIX)
            ? GoNumbers.parseLong(version.substring(VERSION_PREFIX.length()))
            : null;
    return minor == null ? Integer.MAX_VALUE : minor.intValue();
  }

  @Override
  public Outcome evaluate(ClassicContext context) {
    if (context.subject().operation() == Operation.DELETE) {
      return Outcome.none();
    }
    Environment environment = context.environment();
    Pod pod;
    try {
      pod = Pod.in(context.resource(), environment.budget());
    } catch (EvaluationException e) {
      return Outcome.error("Error while getting new resource: " + e.getMessage());
    }
    List<Breach> breaches = inspect(pod, environment.budget());
    exclude(breaches, exclusions, environment.budget());
    if (breaches.isEmpty()) {
      return passed;
    }
    List<Exemption> exceptions = new ArrayList<>();
    StringJoiner skipped = new StringJoiner(", ", "rule is skipped due to policy exceptions ", "");
    for (Exemption exemption : context.exemptions()) {
      if (exemption instanceof Exclusion.Source source) {
        exclude(breaches, source.exclusions(), environment.budget());
        exceptions.add(exemption);
        skipped.add(source.qualifiedName());
      }
    }
    return breaches.isEmpty()
        ? Outcome.skip(skipped.toString()).withExceptions(exceptions)
        : failure(breaches, environment);
  }

  @Override
  public void findOffences(ClassicContext context, Offences offences) {
    Budget budget = context.environment().budget();
    List<Breach> breaches = inspect(Pod.in(context.resource(), budget), budget);
    exclude(breaches, exclusions, budget);
    for (Exemption exemption : context.exemptions()) {
      if (exemption instanceof Exclusion.Source source) {
        exclude(breaches, source.exclusions(), budget);
      }
    }
    offences.noteConcernsObject();
    breaches.forEach(breach -> breach.addOffences(context.resource(), offences));
  }

  private List<Breach> inspect(Pod pod, Budget budget) {
    List<Breach> breaches = new ArrayList<>();
    List<FieldFinding> found = new ChargedFindings(budget);
    for (Control control : controls) {
      control.inspect(pod, minor, found);
      if (!found.isEmpty()) {
        breaches.add(Breach.of(control, pod, found));
        found = new ChargedFindings(budget);
      }
    }
    return breaches;
  }

  /** Charges as it fills, since one control may find more than there is memory for. */
  @SuppressWarnings("serial")
  private static final class ChargedFindings extends ArrayList<FieldFinding> {
    private final Budget budget;

    ChargedFindings(Budget budget) {
      this.budget = budget;
    }

    @Override
    public boolean add(FieldFinding finding) {
      budget.grow(BYTES_PER_FINDING);
      return super.add(finding);
    }
  }

  private void exclude(List<Breach> breaches, List<Exclusion> toApply, Budget budget) {
    for (Exclusion exclusion : toApply) {
      for (Breach breach : breaches) {
        exclusion.apply(breach.control(), breach.pod(), minor, breach.findings(), budget);
      }
      breaches.removeIf(breach -> breach.findings().isEmpty());
    }
  }

  private Outcome failure(List<Breach> breaches, Environment environment) {
    List<Violation> violations = new ArrayList<>();
    ArrayNode details = Json.array();
    for (Breach breach : breaches) {
      violations.addAll(breach.violations());
      details.add(breach.toJson(environment.settings().defaultRegistry()));
    }
    if (environment.trace().isOn()) {
      for (Violation violation : violations) {
        environment
            .trace()
            .step(
                Explanation.Kind.VIOLATION,
                "at %v: %v",
                TextNode.valueOf(violation.path()),
                TextNode.valueOf(violation.reason()));
      }
    }
    String message =
        "Validation rule '%s' failed. It violates PodSecurity \"%s:%s\": %s"
            .formatted(
                ruleName,
                level,
                version,
                breaches.stream().map(Breach::describe).collect(joining()));
    return Outcome.fail(message)
        .withViolations(violations)
        .withProperties(
            ImmutableMap.of(
                "standard",
                level,
                "version",
                version,
                "controls",
                breaches.stream().map(breach -> breach.control().id).collect(joining(",")),
                "controlsJSON",
                JsonText.write(details)));
  }
}
