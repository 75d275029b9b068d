package dev.pratique.cli;

import dev.pratique.EvaluationOptions;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.Rule;
import dev.pratique.cli.report.Format;
import dev.pratique.cli.report.Summary;
import dev.pratique.report.Reports;
import dev.pratique.testkit.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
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
  @Mixin private ForeignFlags foreign = new ForeignFlags();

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
      names = "--exceptions-with-resources",
      description = "Also takes exceptions from among the resources.")
  private boolean exceptionsWithResources;

  private final Terminal terminal;

  ApplyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Inputs inputs = new Inputs(terminal);
    foreign.check(inputs);
    subjects.requireAny();
    if (pipesResources && report.isForMachines()) {
      throw new CommandException(
          "--stdin and a report both need standard output; write the resources with --output");
    }
    Scenario scenario = engine.scenario(inputs);
    PolicySet policies =
        engine.compile(scenario, inputs, policyPaths, exceptionsAmongResources(inputs));
    OutputFiles files = outputPath == null ? null : openOutput(outputPath, policies);
    Manifests resources =
        inputs.open(files == null ? subjects.resources() : files.leaveOut(subjects.resources()));
    Manifests payloads = inputs.openPayloads(subjects.payloads());
    Reports reports = report.reports();
    Format format = report.format(reports, policies, files == null && !pipesResources);
    EvaluationOptions options = EvaluationOptions.defaults();
    Checker checker =
        new Checker(
            scenario, policies, report.showsViolations() ? options.withAllViolations() : options);
    ApplyOutput output = new ApplyOutput(terminal, inputs, reports, format, files, pipesResources);
    output.begin();
    checker.checkAll(resources, payloads, output::render, output::write, output::report);
    Summary summary = output.end();
    return inputs.errors().isEmpty() ? report.exitCode(summary) : Main.FAILED;
  }

  private OutputFiles openOutput(String path, PolicySet policies) {
    List<String> inputs = new ArrayList<>(policyPaths);
    inputs.addAll(subjects.resources());
    inputs.addAll(engine.paths());
    boolean mutates =
        Checker.hasRule(policies, Rule.Type.MUTATE)
            || Checker.hasRule(policies, Rule.Type.MUTATE_EXISTING);
    return OutputFiles.open(Inputs.path(path), inputs, mutates);
  }

  private Manifests[] exceptionsAmongResources(Inputs inputs) {
    if (!exceptionsWithResources) {
      return new Manifests[0];
    }
    if (subjects.resources().contains(Inputs.STANDARD_INPUT)) {
      throw new CommandException(
          "--exceptions-with-resources reads the resources twice, so they cannot come from standard input");
    }
    Manifests found =
        inputs
            .open(subjects.resources())
            .filter(document -> document.tree().path("kind").asText().equals("PolicyException"));
    // What is wrong with the files is reported when they are read as resources.
    Manifests exceptions =
        (limits, documents, problems) -> found.read(limits, documents, problem -> {});
    return new Manifests[] {exceptions};
  }
}
