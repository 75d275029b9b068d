package dev.pratique.cli.command;

import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.input.PolicyLoader;
import dev.pratique.cli.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Reports all that is wrong with policies and exceptions, without running them.")
final class LintCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "POLICY",
      description = "Files or folders; - is standard input.")
  private List<String> paths = new ArrayList<>();

  @Option(names = "--strict", description = "Fails on warnings too.")
  private boolean strict;

  @Mixin private LimitOptions limits = new LimitOptions();

  private final Terminal terminal;

  LintCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Inputs inputs = new Inputs(terminal, limits.limits());
    PolicyEngine engine = PolicyEngine.builder().limits(inputs.limits()).build();
    PolicySet policies = PolicyLoader.load(engine, inputs, paths).policies();
    policies.policies().stream()
        .flatMap(policy -> policy.deprecation().stream())
        .distinct()
        .forEach(notice -> inputs.note(notice + "; `pratique convert` writes the new kinds"));
    int errors = inputs.errors().size();
    terminal
        .text()
        .println(
            "policies: "
                + policies.policies().size()
                + ", errors: "
                + errors
                + ", warnings: "
                + inputs.warnings());
    return errors > 0 || (strict && inputs.warnings() > 0) ? ExitCodes.FAILED : ExitCodes.OK;
  }
}
