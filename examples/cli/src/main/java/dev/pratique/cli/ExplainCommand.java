package dev.pratique.cli;

import dev.pratique.Decision;
import dev.pratique.EvaluationOptions;
import dev.pratique.Manifest;
import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.cli.report.Checked;
import dev.pratique.cli.report.Printable;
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
    Inputs inputs = new Inputs(terminal);
    Scenario scenario = engine.scenario(inputs);
    PolicySet policies = engine.compile(scenario, inputs, policyPaths);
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
    if (review != null) {
      for (Manifest manifest : inputs.open(review).read()) {
        Decision decision = policies.evaluate(request(manifest), scenario.addValuesTo(options));
        terminal.text().print(describe(new Checked(manifest, List.of(decision))));
      }
    }
    new Checker(scenario, policies, options)
        .checkAll(
            inputs.open(subjects.resources()),
            inputs.openPayloads(subjects.payloads()),
            ExplainCommand::describe,
            terminal.text()::print,
            inputs::report);
    return inputs.errors().isEmpty() ? Main.OK : Main.FAILED;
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

  private static String describe(Checked checked) {
    StringBuilder text =
        new StringBuilder(
            checked.manifest().position()
                + " "
                + checked.request().operation()
                + " "
                + checked.title()
                + "\n");
    for (Decision decision : checked.decisions()) {
      decision
          .explanation()
          .ifPresent(explanation -> text.append(explanation.toString().indent(2)));
    }
    text.append(
        checked.decisions().stream().allMatch(Decision::allowed)
            ? "  => allowed\n\n"
            : "  => denied\n\n");
    return Printable.lines(text.toString());
  }
}
