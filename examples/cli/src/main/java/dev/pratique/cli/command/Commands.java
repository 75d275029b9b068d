package dev.pratique.cli.command;

import dev.pratique.InvalidInputException;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.report.Printable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the arguments, runs the command that they name, and prints why it could not go on. */
public final class Commands {

  private static final List<String> COMMANDS =
      List.of("apply", "test", "compare", "convert", "lint", "explain", "review", "jp", "version");

  private Commands() {}

  /** Returns the exit code. */
  public static int run(Terminal terminal, String... arguments) {
    CommandSpec root = CommandSpec.create().name("pratique").version(VersionCommand.text());
    root.usageMessage().description("Runs Kyverno policies on Kubernetes manifests.");
    root.addOption(
        OptionSpec.builder("-h", "--help")
            .usageHelp(true)
            .scopeType(ScopeType.INHERIT)
            .description("Shows this help.")
            .build());
    root.addOption(
        OptionSpec.builder("--version")
            .versionHelp(true)
            .description("Shows the version.")
            .build());
    CommandLine commandLine = new CommandLine(root);
    // Reflecting on a command takes longer than running it on a small input, so only one is loaded.
    boolean isNamed = arguments.length > 0 && COMMANDS.contains(arguments[0]);
    for (String name : isNamed ? List.of(arguments[0]) : COMMANDS) {
      commandLine.addSubcommand(name, command(name, terminal));
    }
    int exitCode =
        commandLine
            .setExpandAtFiles(false)
            .setOverwrittenOptionsAllowed(true)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOut(terminal.text())
            .setErr(terminal.err())
            .setParameterExceptionHandler(Commands::reportUsage)
            .setExecutionExceptionHandler(Commands::reportFailure)
            .execute(arguments);
    try {
      terminal.text().flush();
    } catch (CommandException e) {
      terminal.err().println("error: " + e.getMessage());
      exitCode = ExitCodes.FAILED;
    }
    terminal.err().flush();
    return exitCode;
  }

  private static Object command(String name, Terminal terminal) {
    return switch (name) {
      case "apply" -> new ApplyCommand(terminal);
      case "test" -> new TestCommand(terminal);
      case "compare" -> new CompareCommand(terminal);
      case "convert" -> new ConvertCommand(terminal);
      case "lint" -> new LintCommand(terminal);
      case "explain" -> new ExplainCommand(terminal);
      case "review" -> new ReviewCommand(terminal);
      case "jp" ->
          new CommandLine(new JpCommand())
              .addSubcommand(new JpQueryCommand(terminal))
              .addSubcommand(new JpFunctionCommand(terminal));
      default -> new VersionCommand(terminal);
    };
  }

  private static int reportUsage(ParameterException problem, String[] arguments) {
    CommandLine command = problem.getCommandLine();
    command.getErr().println("error: " + problem.getMessage());
    UnmatchedArgumentException.printSuggestions(problem, command.getErr());
    command.getErr().println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    return ExitCodes.FAILED;
  }

  private static int reportFailure(Exception failure, CommandLine command, ParseResult parsed)
      throws Exception {
    if (failure instanceof InvalidInputException invalid) {
      invalid
          .diagnostics()
          .forEach(problem -> command.getErr().println(Printable.line(problem.toString())));
    } else if (failure instanceof CommandException) {
      command.getErr().println("error: " + failure.getMessage());
    } else if (failure instanceof UncheckedIOException io) {
      command.getErr().println("error: " + Objects.requireNonNullElse(io.getCause(), io));
    } else {
      throw failure;
    }
    return ExitCodes.FAILED;
  }
}
