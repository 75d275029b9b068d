package dev.pratique.cli.command;

import dev.pratique.Compilation;
import dev.pratique.Manifests;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.input.LiveCluster;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.OutputFiles;
import dev.pratique.cli.output.PipedResources;
import dev.pratique.cli.output.Progress;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.check.CheckSummary;
import dev.pratique.offline.check.ResourceCheck;
import dev.pratique.offline.input.RemoteFiles;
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
      description = "Files, folders or URLs of policies; - is standard input.")
  private List<String> policyPaths = new ArrayList<>();

  @Mixin private ResourceOptions subjects = new ResourceOptions();
  @Mixin private EngineOptions engine = new EngineOptions();
  @Mixin private ReportOptions report = new ReportOptions();
  @Mixin private ClusterOptions cluster = new ClusterOptions();

  @SuppressWarnings("UnusedVariable")
  @Mixin
  private IgnoredFlags foreign = new IgnoredFlags();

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
    if (!cluster.isOn()) {
      subjects.requireAny();
    }
    if (pipesResources && report.isForMachines()) {
      throw new CommandException(
          "--stdin and a report both need standard output; write the resources with --output");
    }
    try (OutputFiles output = outputPath == null ? null : openOutput(outputPath);
        LiveCluster live = cluster.connect(inputs)) {
      CheckSummary summary =
          live == null ? checkFiles(inputs, output) : checkCluster(inputs, live, output);
      summary.notes().forEach(inputs::note);
      return report.exitCode(summary);
    }
  }

  private CheckSummary checkFiles(Inputs inputs, @Nullable OutputFiles output) {
    ResourceFiles.Builder files = subjects.files(inputs);
    try (ResourceFiles resources =
        (output == null ? files : files.exclude(output::isEarlierOutput)).open()) {
      Scenario scenario = subjects.scenario(engine.scenario(inputs), resources);
      Compilation compilation =
          engine.compile(scenario, inputs, policyPaths, policyDocumentsAmong(resources, inputs));
      return check(inputs, compilation, scenario, output).run(resources);
    }
  }

  private CheckSummary checkCluster(Inputs inputs, LiveCluster live, @Nullable OutputFiles output) {
    Scenario scenario = engine.scenario(inputs).cluster(live.sources()).build();
    Compilation compilation = engine.compile(scenario, inputs, policyPaths);
    // A cluster that lists nothing has said that there is nothing.
    return check(inputs, compilation, scenario, output)
        .allowNoResources()
        .run(live.resources(compilation.policies(), subjects.names()));
  }

  private ResourceCheck check(
      Inputs inputs, Compilation compilation, Scenario scenario, @Nullable OutputFiles output) {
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
    return check.output(progress);
  }

  private OutputFiles openOutput(String path) {
    return OutputFiles.open(
        Inputs.path(path),
        Stream.of(policyPaths, subjects.paths(), engine.paths(), report.paths(), cluster.paths())
            .flatMap(List::stream)
            .filter(argument -> !RemoteFiles.isUrl(argument))
            // On Linux this links to the file that standard input was redirected from.
            .map(argument -> argument.equals(Inputs.STANDARD_INPUT) ? "/dev/stdin" : argument)
            .map(Inputs::path)
            .toList());
  }

  private Manifests policyDocumentsAmong(ResourceFiles resources, Inputs inputs) {
    return exceptionsWithinResources
        ? resources.ofKinds(inputs.limits(), "GlobalContextEntry", "PolicyException")
        : resources.ofKinds(inputs.limits(), "GlobalContextEntry");
  }
}
