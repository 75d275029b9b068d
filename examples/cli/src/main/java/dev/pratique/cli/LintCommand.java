package dev.pratique.cli;

import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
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

  private final Terminal terminal;

  LintCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Inputs inputs = new Inputs(terminal);
    PolicySet policies = PolicyLoader.load(PolicyEngine.create(), inputs, paths);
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
    return errors > 0 || (strict && inputs.warnings() > 0) ? Main.FAILED : Main.OK;
  }
}
