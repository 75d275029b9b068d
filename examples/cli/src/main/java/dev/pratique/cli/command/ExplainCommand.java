package dev.pratique.cli.command;

import dev.pratique.Compilation;
import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Manifest;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.check.CheckedResource;
import dev.pratique.offline.check.ResourceCheck;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.report.Printable;
import dev.pratique.offline.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Says why each rule did what it did.",
    sortOptions = false,
    abbreviateSynopsis = true)
final class ExplainCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "POLICY",
      description = "Files or folders of policies; - is standard input.")
  private List<String> policyPaths = new ArrayList<>();

  @Mixin private ResourceOptions subjects = new ResourceOptions();

  @Option(
      names = "--request",
      paramLabel = "FILE",
      description = "A recorded AdmissionReview, in place of resources.")
  private @Nullable String review;

  @Option(
      names = "--policy",
      split = ",",
      paramLabel = "NAME",
      description = "Runs only the policies of these names.")
  private List<String> names = new ArrayList<>();

  @Mixin private EngineOptions engine = new EngineOptions();

  private final Terminal terminal;

  ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (review == null) {
      subjects.requireAny();
    }
    Inputs inputs = engine.inputs(terminal);
    try (ResourceFiles resources = subjects.files(inputs).open()) {
      explain(inputs, resources);
    }
    return inputs.errors().isEmpty() ? ExitCodes.OK : ExitCodes.FAILED;
  }

  private void explain(Inputs inputs, ResourceFiles resources) {
    Scenario scenario = subjects.scenario(engine.scenario(inputs), resources);
    Compilation compilation = engine.compile(scenario, inputs, policyPaths);
    PolicySet policies = compilation.policies();
    for (String name : names) {
      if (policies.policies().stream().noneMatch(policy -> isNamed(policy, name))) {
        throw new CommandException("no policy named `" + name + "` was compiled");
      }
    }
    EvaluationOptions options =
        EvaluationOptions.defaults()
            .withExplanation()
            .withAllViolations()
            .withPolicies(
                policy ->
                    names.isEmpty() || names.stream().anyMatch(name -> isNamed(policy, name)));
    ResourceCheck check =
        ResourceCheck.of(compilation, scenario)
            .options(options)
            .limits(inputs.limits())
            .problems(inputs::report)
            .output(
                resource -> {
                  String text = describe(resource);
                  return () -> terminal.text().print(text);
                });
    if (review != null) {
      check.payloads(inputs.open(review), ExplainCommand::request);
    }
    subjects.forEachPayloadGroup(inputs, check::payloads);
    check.run(resources).notes().forEach(inputs::note);
  }

  private static boolean isNamed(Policy policy, String name) {
    return name.equals(policy.name()) || name.equals(policy.qualifiedName());
  }

  private static Request request(Manifest review) {
    try {
      return Request.fromReview(review.tree());
    } catch (IllegalArgumentException e) {
      throw new CommandException(review.position() + ": " + e.getMessage());
    }
  }

  private static String describe(CheckedResource checked) {
    StringBuilder text =
        new StringBuilder(
            checked.manifest().position()
                + " "
                + checked.request().operation()
                + " "
                + Printable.line(checked.title())
                + "\n");
    for (Decision decision : checked.decisions()) {
      decision
          .explanation()
          .ifPresent(explanation -> text.append(explanation.toString().indent(2)));
    }
    text.append(checked.isAllowed() ? "  => allowed\n\n" : "  => denied\n\n");
    return Printable.lines(text.toString());
  }
}
