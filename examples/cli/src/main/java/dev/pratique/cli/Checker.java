package dev.pratique.cli;

import dev.pratique.Diagnostic;
import dev.pratique.EvaluationOptions;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Phase;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.cli.report.Checked;
import dev.pratique.testkit.Scenario;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs every phase that the policies have on resources and payloads. Thread-safe. */
final class Checker {
  private final Scenario scenario;
  private final PolicySet policies;
  private final EvaluationOptions options;

  Checker(Scenario scenario, PolicySet policies, EvaluationOptions options) {
    this.scenario = scenario;
    this.policies = policies;
    this.options =
        hasRule(policies, Rule.Type.CLEANUP)
            ? options.withPhases(Phase.MUTATE, Phase.values())
            : options;
  }

  static boolean hasRule(PolicySet policies, Rule.Type type) {
    for (Policy policy : policies.policies()) {
      for (Rule rule : policy.rules()) {
        if (rule.type() == type) {
          return true;
        }
      }
    }
    return false;
  }

  private Checked resource(Manifest manifest) {
    return new Checked(manifest, scenario.evaluate(policies, manifest, options));
  }

  private Checked payload(Manifest manifest) {
    return new Checked(
        manifest,
        List.of(policies.evaluate(Request.payload(manifest), scenario.addValuesTo(options))));
  }

  /** Checks on all cores; the products arrive on this thread, in the order of the input. */
  <T> void checkAll(
      Manifests resources,
      Manifests payloads,
      Function<Checked, T> render,
      Consumer<T> products,
      Consumer<Diagnostic> problems) {
    Workers.forEach(resources, manifest -> render.apply(resource(manifest)), products, problems);
    Workers.forEach(payloads, manifest -> render.apply(payload(manifest)), products, problems);
  }
}
