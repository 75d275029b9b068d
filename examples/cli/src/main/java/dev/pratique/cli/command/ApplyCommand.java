package dev.pratique.cli.command;

import dev.pratique.Compilation;
import dev.pratique.Manifests;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.OutputFiles;
import dev.pratique.cli.output.PipedResources;
import dev.pratique.cli.output.Progress;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.ResourceCheck;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Applies policies to resources.",
    sortOptions = false,
    abbreviateSynopsis = true)
final class ApplyCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "POLICY",
      description = "Files or folders of policies; - is standard input.")
  private List<String> policyPaths = new ArrayList<>();

  @Mixin private ResourceOptions subjects = new ResourceOptions();
  @Mixin private EngineOptions engine = new EngineOptions();
  @Mixin private ReportOptions report = new ReportOptions();
  @Mixin private IgnoredFlags foreign = new IgnoredFlags();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PATH",
      description = "Writes mutated and generated resources to a folder, or to one .yaml file.")
  private @Nullable String outputPath;

  @Option(
      names = {"-i", "--stdin"},
      description =
          "Prints only the resulting resources, for kubectl; results go to standard error.")
  private boolean pipesResources;

  @Option(
      names = {"--exceptions-within-resources", "--exceptions-with-resources"},
      description = "Also takes exceptions from among the resources.")
  private boolean exceptionsWithinResources;

  private final Terminal terminal;

  ApplyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Inputs inputs = engine.inputs(terminal);
    foreign.check(inputs);
    subjects.requireAny();
    if (pipesResources && report.isForMachines()) {
      throw new CommandException(
          "--stdin and a report both need standard output; write the resources with --output");
    }
    try (OutputFiles output = outputPath == null ? null : openOutput(outputPath)) {
      ResourceFiles.Builder files = subjects.files(inputs);
      try (ResourceFiles resources =
          (output == null ? files : files.exclude(output::isEarlierOutput)).open()) {
        return report.exitCode(check(inputs, resources, output));
      }
    }
  }

  private CheckSummary check(Inputs inputs, ResourceFiles resources, @Nullable OutputFiles output) {
    Scenario scenario = subjects.scenario(engine.scenario(inputs), resources);
    Compilation compilation =
        engine.compile(scenario, inputs, policyPaths, policyDocumentsAmong(resources, inputs));
    Progress progress = new Progress(terminal, System::nanoTime);
    ResourceCheck check =
        ResourceCheck.of(compilation, scenario)
            .limits(inputs.limits())
            .problems(progress.hiddenFor(inputs::report))
            .output(
                report.writer(
                    progress.hiddenFor(pipesResources ? terminal.errBytes() : terminal.out())));
    report.configure(check);
    subjects.forEachPayloadGroup(inputs, check::payloads);
    if (pipesResources) {
      check.output(new PipedResources(terminal.out(), progress.hiddenFor(inputs::note)));
    }
    if (output != null) {
      check.output(output);
    }
    CheckSummary summary = check.output(progress).run(resources);
    summary.notes().forEach(inputs::note);
    return summary;
  }

  private OutputFiles openOutput(String path) {
    return OutputFiles.open(
        Inputs.path(path),
        Stream.of(policyPaths, subjects.paths(), engine.paths())
            .flatMap(List::stream)
            .map(Inputs::path)
            .toList());
  }

  private Manifests policyDocumentsAmong(ResourceFiles resources, Inputs inputs) {
    return exceptionsWithinResources
        ? resources.ofKinds(inputs.limits(), "GlobalContextEntry", "PolicyException")
        : resources.ofKinds(inputs.limits(), "GlobalContextEntry");
  }
}
