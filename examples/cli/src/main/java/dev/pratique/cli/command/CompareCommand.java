package dev.pratique.cli.command;

import dev.pratique.EvaluationOptions;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Phase;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.compare.PolicyComparison;
import dev.pratique.offline.input.ParallelReader;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.report.ComparisonReport;
import dev.pratique.offline.report.SortedJson;
import dev.pratique.offline.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Shows which resources get another verdict or another patch under new policies.",
    footer = "Exits with 1 if any does.",
    sortOptions = false,
    abbreviateSynopsis = true)
final class CompareCommand implements Callable<Integer> {
  private static final int EXAMPLES_OF_A_CHANGE = 3;

  private enum Style {
    TEXT,
    JSON
  }

  @Parameters(
      index = "0",
      paramLabel = "OLD",
      description = "A file or folder of today's policies.")
  private String oldPath = "";

  @Parameters(
      index = "1",
      paramLabel = "NEW",
      description = "A file or folder of the policies to replace them.")
  private String newPath = "";

  @Mixin private ResourceOptions subjects = new ResourceOptions();
  @Mixin private EngineOptions engine = new EngineOptions();

  @Option(
      names = "--output-format",
      paramLabel = "FORMAT",
      description = "text (the default) or json.")
  private Style style = Style.TEXT;

  @Option(
      names = "--policy",
      split = ",",
      paramLabel = "NAME",
      description = "Runs only these policies and their conversions, and shows every resource.")
  private List<String> only = new ArrayList<>();

  private final Terminal terminal;

  CompareCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    subjects.requireAny();
    Inputs inputs = engine.inputs(terminal);
    ComparisonReport report =
        ComparisonReport.showing(
            style == Style.JSON ? 0 : only.isEmpty() ? EXAMPLES_OF_A_CHANGE : Integer.MAX_VALUE);
    try (ResourceFiles resources = subjects.files(inputs).open()) {
      compare(inputs, resources, report);
      resources.notes().forEach(inputs::note);
    }
    terminal
        .text()
        .println(
            style == Style.JSON
                ? "]," + SortedJson.compact(report.summaryJson()).substring(1)
                : report.toString());
    if (report.compared() == 0 && inputs.errors().isEmpty()) {
      throw new CommandException("there is no resource to compare");
    }
    return report.differing() == 0 && inputs.errors().isEmpty() ? ExitCodes.OK : ExitCodes.FAILED;
  }

  private void compare(Inputs inputs, ResourceFiles resources, ComparisonReport report) {
    Scenario scenario = subjects.scenario(engine.scenario(inputs), resources);
    PolicySet before = engine.compile(scenario, inputs, List.of(oldPath)).policies();
    PolicySet after = engine.compile(scenario, inputs, List.of(newPath)).policies();
    if (!inputs.errors().isEmpty()) {
      throw new CommandException("nothing was compared, since a policy is invalid");
    }
    for (String name : only) {
      if (Stream.of(before, after)
          .flatMap(set -> set.policies().stream())
          .noneMatch(PolicyComparison.named(List.of(name)))) {
        throw new CommandException("neither set has a policy `" + name + "`");
      }
    }
    EvaluationOptions chosen =
        only.isEmpty()
            ? EvaluationOptions.defaults()
            : EvaluationOptions.defaults().withPolicies(PolicyComparison.named(only));
    terminal.text().print(style == Style.JSON ? "{\"differences\":[" : "");
    addAll(
        inputs,
        report,
        resources.documents(),
        resource ->
            PolicyComparison.of(
                before,
                after,
                scenario,
                resource,
                chosen.withPhases(Phase.MUTATE, Phase.values())));
    EvaluationOptions withValues = scenario.addValuesTo(chosen);
    subjects.forEachPayloadGroup(
        inputs,
        (payloads, request) ->
            addAll(
                inputs,
                report,
                payloads,
                payload -> PolicyComparison.of(before, after, request.apply(payload), withValues)));
  }

  private void addAll(
      Inputs inputs,
      ComparisonReport report,
      Manifests documents,
      Function<Manifest, PolicyComparison> compare) {
    ParallelReader.forEach(
        documents,
        inputs.limits(),
        document -> {
          PolicyComparison comparison = compare.apply(document);
          Position position = document.position();
          return () -> add(position, comparison, report);
        },
        inputs::report);
  }

  private void add(Position position, PolicyComparison comparison, ComparisonReport report) {
    if (style == Style.JSON && comparison.differs()) {
      terminal
          .text()
          .print(
              (report.differing() == 0 ? "" : ",")
                  + SortedJson.compact(ComparisonReport.json(position, comparison)));
    }
    report.add(position, comparison);
  }
}
