package dev.pratique.cli;

import dev.pratique.InvalidInputException;
import dev.pratique.cli.report.Printable;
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

/** The entry point. As with Kyverno, every kind of failure exits with 1. */
public final class Main {
  static final int OK = 0;
  static final int FAILED = 1;

  private static final List<String> COMMANDS =
      List.of("apply", "test", "compare", "lint", "explain", "review", "jp", "version");

  private Main() {}

  public static void main(String[] arguments) {
    HeadStart.begin(arguments);
    // picocli would load java.sql and java.time by reflection, for types that no flag has.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.setProperty("picocli.disable.closures", "true");
    System.exit(run(Terminal.system(), arguments));
  }

  static int run(Terminal terminal, String... arguments) {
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
            .setParameterExceptionHandler(Main::reportUsage)
            .setExecutionExceptionHandler(Main::reportFailure)
            .execute(arguments);
    if (terminal.text().checkError()) {
      terminal.err().println("error: standard output could not be written");
      exitCode = FAILED;
    }
    terminal.err().flush();
    return exitCode;
  }

  private static Object command(String name, Terminal terminal) {
    return switch (name) {
      case "apply" -> new ApplyCommand(terminal);
      case "test" -> new TestCommand(terminal);
      case "compare" -> new CompareCommand(terminal);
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
    return FAILED;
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
    return FAILED;
  }
}
