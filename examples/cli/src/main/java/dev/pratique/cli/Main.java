package dev.pratique.cli;

import dev.pratique.cli.command.Commands;
import dev.pratique.cli.output.Terminal;

/** The entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // picocli would load java.sql and java.time by reflection, for types that no flag has.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.setProperty("picocli.disable.closures", "true");
    QuickCompilerOnly.requestOnSmallMachines();
    System.exit(Commands.run(Terminal.system(), arguments));
  }
}
