package dev.pratique.offline.check;

import static java.util.Objects.requireNonNull;

import dev.pratique.Compilation;
import dev.pratique.Decision;
import dev.pratique.Diagnostic;
import dev.pratique.EvaluationOptions;
import dev.pratique.Incubating;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Phase;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import dev.pratique.offline.input.ParallelReader;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.internal.resource.CoarseManifest;
import dev.pratique.offline.internal.resource.Oversize;
import dev.pratique.offline.scenario.Scenario;
import dev.pratique.report.Reports;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of compiled policies over resources, on all cores. {@link RepositoryCheck} is the shorter
 * way to check a folder.
 *
 * <pre>{@code
 * CheckSummary summary =
 *     ResourceCheck.of(compilation, scenario).output(SarifReport.to(out, root)).run(resources);
 * }</pre>
 *
 * <p>Each setting returns this check. Not thread-safe.
 */
@Incubating
public final class ResourceCheck {
  private record Payloads(Manifests documents, Function<Manifest, Request> request) {}

  private final PolicySet policies;
  private final Scenario scenario;
  private final CheckSummary summary = new CheckSummary();
  private final List<CheckOutput> outputs = new ArrayList<>();
  private final List<Payloads> payloads = new ArrayList<>();
  private final Set<Policy> belowThreshold = new HashSet<>();
  private EvaluationOptions options = EvaluationOptions.defaults();
  private Limits limits = Limits.defaults();
  private Reports grading = Reports.openReports();
  private Consumer<Diagnostic> problems = problem -> {};
  private @Nullable Baseline baseline;
  private boolean needsResources = true;
  private boolean warnsOfDefaults;

  private ResourceCheck(Compilation compilation, Scenario scenario) {
    this.policies = compilation.policies();
    this.scenario = scenario;
    compilation.diagnostics().forEach(summary::add);
  }

  /**
   * Returns a check by the policies that compiled; any that did not fail the run.
   *
   * @param scenario the one that the engine was given as its sources
   */
  public static ResourceCheck of(Compilation compilation, Scenario scenario) {
    return new ResourceCheck(compilation, scenario);
  }

  /** Adds a receiver of the results. */
  public ResourceCheck output(CheckOutput output) {
    outputs.add(requireNonNull(output));
    return this;
  }

  /** Sets the receiver of what is wrong with the resources, as it is found. */
  public ResourceCheck problems(Consumer<Diagnostic> receiver) {
    problems = requireNonNull(receiver);
    return this;
  }

  /** Adds documents that are no resources, and says how each becomes a request. */
  public ResourceCheck payloads(Manifests documents, Function<Manifest, Request> request) {
    payloads.add(new Payloads(documents, request));
    return this;
  }

  /** Sets the options of each evaluation. Cleanup policies run whatever the phases are. */
  public ResourceCheck options(EvaluationOptions each) {
    options = requireNonNull(each);
    return this;
  }

  /** Sets the limits within which resources are read. */
  public ResourceCheck limits(Limits bounds) {
    limits = requireNonNull(bounds);
    return this;
  }

  /** Counts the failures of rules that are not enforced as warnings. */
  public ResourceCheck auditAsWarning() {
    grading = grading.withAuditAsWarning();
    return this;
  }

  /**
   * Counts the failures of policies with a lower severity as warnings. A policy that states no
   * severity always fails the run.
   */
  public ResourceCheck failAt(Severity threshold) {
    belowThreshold.clear();
    for (Policy policy : policies.policies()) {
      if (Severity.of(policy).orElse(threshold).compareTo(threshold) < 0) {
        belowThreshold.add(policy);
      }
    }
    return this;
  }

  /** Skips the violations that a baseline lists, and keeps its file up to date. */
  public ResourceCheck baseline(Baseline known) {
    baseline = requireNonNull(known);
    return this;
  }

  /**
   * Warns of each result that the API server's defaults would change, if the scenario does not
   * apply them. That takes up to twice the time.
   */
  public ResourceCheck warnOfDefaults() {
    warnsOfDefaults = true;
    return this;
  }

  /** Lets the run succeed with nothing to check, which is otherwise an error. */
  public ResourceCheck allowNoResources() {
    needsResources = false;
    return this;
  }

  /** Checks the resources, then the payloads. Call it once. */
  public CheckSummary run(Manifests resources) {
    return run(resources, List::of);
  }

  /** Checks the resources in files, and passes on their notes. Call it once. */
  public CheckSummary run(ResourceFiles files) {
    return run(files.documents(), files::notes);
  }

  private CheckSummary run(Manifests resources, Supplier<List<String>> notes) {
    EvaluationOptions brief = completedOptions();
    EvaluationOptions each =
        baseline != null
            ? brief.withViolationsToldApart()
            : outputs.stream().anyMatch(CheckOutput::showsViolations)
                ? brief.withAllViolations()
                : brief;
    outputs.forEach(output -> output.begin(policies));
    ParallelReader.forEach(
        resources,
        limits,
        resource ->
            each.listsAllViolations() && Oversize.is(resource.tree(), limits)
                ? check(
                    new CoarseManifest(resource.tree(), resource.position()),
                    baseline == null ? brief : each)
                : check(resource, each),
        this::report);
    EvaluationOptions withValues = scenario.addValuesTo(each);
    for (Payloads source : payloads) {
      ParallelReader.forEach(
          source.documents,
          limits,
          payload ->
              prepare(
                  payload, List.of(policies.evaluate(source.request.apply(payload), withValues))),
          this::report);
    }
    notes.get().forEach(summary::note);
    conclude();
    outputs.forEach(output -> output.end(summary));
    return summary;
  }

  private EvaluationOptions completedOptions() {
    boolean cleansUp =
        policies.policies().stream()
            .flatMap(policy -> policy.rules().stream())
            .anyMatch(rule -> rule.type() == Rule.Type.CLEANUP);
    return cleansUp
        ? options.withPhases(Phase.CLEANUP, options.phases().toArray(new Phase[0]))
        : options;
  }

  private Runnable check(Manifest resource, EvaluationOptions each) {
    List<Decision> decisions = scenario.evaluate(policies, resource, each);
    Optional<Diagnostic> ofScope = scenario.checkScope(policies, resource, each, decisions);
    Optional<Diagnostic> ofDefaults =
        warnsOfDefaults
            ? scenario.checkDefaults(policies, resource, each, decisions)
            : Optional.empty();
    Runnable delivery = prepare(resource, decisions);
    return () -> {
      ofScope.ifPresent(this::report);
      ofDefaults.ifPresent(this::report);
      delivery.run();
    };
  }

  private Runnable prepare(Manifest document, List<Decision> decisions) {
    List<Finding> findings = new ArrayList<>();
    for (Decision decision : decisions) {
      for (RuleResult result : decision.results()) {
        Status status = grading.status(result);
        boolean isMinor = status == Status.FAIL && belowThreshold.contains(result.policy());
        findings.add(new Finding(result, isMinor ? Status.WARN : status, false));
      }
    }
    CheckedResource checked = new CheckedResource(document, decisions, findings);
    Baseline known = baseline;
    // Each entry of a baseline serves once, so it has to see the resources in order.
    return known == null ? prepare(checked) : () -> prepare(known.applyTo(checked)).run();
  }

  private Runnable prepare(CheckedResource checked) {
    List<Runnable> steps = new ArrayList<>(outputs.size());
    for (CheckOutput output : outputs) {
      steps.add(output.prepare(checked));
    }
    return () -> {
      summary.add(checked);
      steps.forEach(Runnable::run);
    };
  }

  private void report(Diagnostic problem) {
    summary.add(problem);
    problems.accept(problem);
  }

  private void conclude() {
    if (summary.resources() == 0 && needsResources && summary.errors().isEmpty()) {
      report(
          Problem.error(
              Code.UNREADABLE_FILE,
              Position.of("<resources>", 0, 0),
              "there is no resource to check",
              "check the paths, and that whatever renders the resources succeeded"));
    } else if (summary.resources() == 0 && summary.errors().isEmpty()) {
      summary.note("there was no resource to check");
    } else if (summary.resources() > 0
        && Stream.of(Status.values()).allMatch(status -> summary.count(status) == 0)) {
      summary.note("no rule applied to any resource; `pratique explain` says why");
    }
    scenario.notes(policies).forEach(summary::note);
    if (summary.inBaseline() > 0) {
      summary.note(summary.inBaseline() + " results are skipped because the baseline lists them");
    }
    if (baseline != null) {
      baseline.finish(policies, summary).ifPresent(summary::note);
    }
  }
}
