package dev.pratique.cli.command;

import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.check.PolicyLint;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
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

  @Option(
      names = {"--crd-paths", "--crd-path"},
      split = ",",
      paramLabel = "PATH",
      description = "CustomResourceDefinitions, which may also be among the policies.")
  private List<String> definitions = new ArrayList<>();

  @Mixin private GitOptions git = new GitOptions();
  @Mixin private LimitOptions limits = new LimitOptions();

  private final Terminal terminal;

  LintCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Inputs inputs = new Inputs(terminal, limits.limits());
    inputs.fetchWith(git.remote());
    List<String> all = Stream.concat(paths.stream(), definitions.stream()).toList();
    PolicyLint lint = PolicyLint.of(inputs.openPolicies(all), inputs.limits());
    lint.diagnostics().forEach(inputs::report);
    lint.notes().forEach(inputs::note);
    terminal.text().println(lint);
    return lint.errors() > 0 || (strict && !lint.diagnostics().isEmpty())
        ? ExitCodes.FAILED
        : ExitCodes.OK;
  }
}
