package dev.pratique.offline.check;

import static java.util.Objects.requireNonNull;

import dev.pratique.Compilation;
import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.offline.input.PolicyDocuments;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.scenario.Scenario;
import java.util.List;
import java.util.function.Consumer;

/**
 * Checks the manifests, charts and kustomizations of a repository as a cluster would: rendered, and
 * with the API server's defaults. The Maven plugin and the test kit are fronts for this.
 *
 * <pre>{@code
 * CheckSummary summary =
 *     RepositoryCheck.of(Manifests.of(policies), ResourceFiles.builder().add(deploy).render())
 *         .configure(check -> check.output(TextReport.to(System.out)))
 *         .run();
 * }</pre>
 *
 * <p>Each setting returns this check, and calls add up. Not thread-safe.
 */
@Incubating
public final class RepositoryCheck {
  private final Manifests policies;
  private final ResourceFiles.Builder resources;
  private Consumer<Scenario.Builder> standIns = scenario -> {};
  private Consumer<PolicyEngine.Builder> engineSettings = engine -> {};
  private Consumer<ResourceCheck> checkSettings = check -> {};
  private Consumer<Diagnostic> problems = problem -> {};
  private Limits limits = Limits.defaults();
  private boolean appliesDefaults = true;

  private RepositoryCheck(Manifests policies, ResourceFiles.Builder resources) {
    this.policies = requireNonNull(policies);
    this.resources = requireNonNull(resources);
  }

  /** Returns a check by the policies and exceptions among some documents; others are left out. */
  public static RepositoryCheck of(Manifests policies, ResourceFiles.Builder resources) {
    return new RepositoryCheck(policies, resources);
  }

  /** Adds values, a user or stored resources to what stands in for the cluster. */
  public RepositoryCheck scenario(Consumer<Scenario.Builder> more) {
    standIns = standIns.andThen(more);
    return this;
  }

  /** Configures the engine after the scenario has: functions, image settings, other sources. */
  public RepositoryCheck engine(Consumer<PolicyEngine.Builder> more) {
    engineSettings = engineSettings.andThen(more);
    return this;
  }

  /** Adds outputs, a baseline or a threshold to the run. */
  public RepositoryCheck configure(Consumer<ResourceCheck> more) {
    checkSettings = checkSettings.andThen(more);
    return this;
  }

  /** Adds a receiver of what is wrong with the policies and the resources. */
  public RepositoryCheck problems(Consumer<Diagnostic> receiver) {
    problems = problems.andThen(receiver);
    return this;
  }

  /** Sets the limits for reading and evaluating. */
  public RepositoryCheck limits(Limits bounds) {
    limits = requireNonNull(bounds);
    return this;
  }

  /** Checks the resources as they are written, as Kyverno's command line does. */
  public RepositoryCheck withoutServerDefaults() {
    appliesDefaults = false;
    return this;
  }

  /**
   * Runs the check.
   *
   * @throws InvalidInputException if there is no policy, or a file of the scenario or the baseline
   *     cannot be used
   */
  public CheckSummary run() {
    try (ResourceFiles files = resources.open()) {
      Scenario.Builder standIn = Scenario.builder().limits(limits).lookUpAmong(files.documents());
      standIns.accept(appliesDefaults ? standIn.serverDefaults() : standIn);
      Scenario scenario = standIn.build();
      PolicyEngine.Builder engine = PolicyEngine.builder().limits(limits).sources(scenario);
      engineSettings.accept(engine);
      Compilation compilation =
          engine
              .build()
              .compile(
                  PolicyDocuments.among(policies, files.ofKinds(limits, "GlobalContextEntry")));
      compilation.diagnostics().forEach(problems);
      requireAnyPolicy(compilation);
      ResourceCheck check =
          ResourceCheck.of(compilation, scenario).limits(limits).problems(problems);
      checkSettings.accept(check);
      return check.run(files);
    }
  }

  private static void requireAnyPolicy(Compilation compilation) {
    if (compilation.policies().policies().isEmpty() && !compilation.hasErrors()) {
      throw new InvalidInputException(List.of(PolicyDocuments.noneFound()));
    }
  }
}
