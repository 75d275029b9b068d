package dev.pratique.cli.command;

import dev.pratique.Manifests;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.Terminal;
import dev.pratique.convert.Conversion;
import dev.pratique.convert.Converter;
import dev.pratique.convert.LeftOutRule;
import dev.pratique.offline.report.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Converts classic policies and their exceptions to the CEL kinds, and checks them.",
    footer = "Exits with 1 if a rule was left out.",
    sortOptions = false)
final class ConvertCommand implements Callable<Integer> {
  private static final int MOST_RULES_NAMED = 5;

  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description =
          "Files or folders of policies, exceptions, CRDs and suites; - is standard input.")
  private List<String> paths = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "DIR",
      description = "A new or empty folder for the result.")
  private String output = "";

  @Option(
      names = {"-r", "--resource"},
      paramLabel = "PATH",
      description = "Resources to check each rule on, beside those that are derived from it.")
  private List<String> resources = new ArrayList<>();

  @Option(
      names = "--tests",
      description = "Writes the derived resources as suites, and converts the suites in PATH.")
  private boolean tests;

  @Mixin private LimitOptions limits = new LimitOptions();

  private final Terminal terminal;

  ConvertCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Inputs inputs = new Inputs(terminal, limits.limits());
    Path folder = Inputs.path(output);
    requireEmpty(folder);
    Converter converter =
        Converter.create().withLimits(inputs.limits()).withResources(inputs.open(resources));
    Conversion conversion = (tests ? converter.withTests() : converter).convert(inputs.open(paths));
    int rules = conversion.convertedRules() + conversion.leftOut().size();
    if (rules == 0) {
      throw new CommandException("there is no classic policy in " + String.join(", ", paths));
    }
    write(conversion.files(), folder);
    PrintWriter out = terminal.text();
    conversion.leftOut().forEach(rule -> print(rule, out));
    conversion.notes().forEach((note, concerned) -> print(note, concerned, out));
    out.println(
        "converted "
            + conversion.convertedRules()
            + " of "
            + rules
            + " rules into "
            + output
            + ", and found no difference on "
            + conversion.checkedRequests()
            + " requests");
    return conversion.leftOut().isEmpty() ? ExitCodes.OK : ExitCodes.FAILED;
  }

  /**
   * What is there may have been edited since, and a stale policy would be applied with the rest.
   */
  private static void requireEmpty(Path folder) {
    if (Files.exists(folder)) {
      try (Stream<Path> entries = Files.list(folder)) {
        if (entries.findAny().isPresent()) {
          throw new CommandException(folder + " is not empty; remove it, or name another folder");
        }
      } catch (IOException e) {
        throw new CommandException(folder + " is no folder that can be read");
      }
    }
  }

  private static void write(Map<String, String> files, Path folder) {
    for (Map.Entry<String, String> file : files.entrySet()) {
      Path path = folder.resolve(file.getKey());
      try {
        Files.createDirectories(path.getParent());
        Files.writeString(path, file.getValue());
      } catch (IOException e) {
        throw new CommandException(path + " cannot be written: " + e.getMessage());
      }
    }
  }

  private static void print(LeftOutRule rule, PrintWriter out) {
    out.println(Printable.line(rule.toString()));
    rule.resource()
        .ifPresent(resource -> out.print(Printable.lines(Manifests.toYaml(resource)).indent(4)));
  }

  private static void print(String note, List<String> rules, PrintWriter out) {
    out.println("note: " + Printable.line(note));
    if (!rules.isEmpty()) {
      int more = rules.size() - MOST_RULES_NAMED;
      String named = String.join(", ", rules.subList(0, Math.min(rules.size(), MOST_RULES_NAMED)));
      out.println("    " + Printable.line(named) + (more > 0 ? " and " + more + " more" : ""));
    }
  }
}
