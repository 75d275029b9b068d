package dev.pratique.cli.command;

import dev.pratique.cli.output.Terminal;
import java.util.Objects;
import picocli.CommandLine.Command;

@Command(description = "Shows the version, and that of Kyverno whose answers it gives.")
final class VersionCommand implements Runnable {
  private final Terminal terminal;

  VersionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  static String text() {
    String version = VersionCommand.class.getPackage().getImplementationVersion();
    return "Pratique "
        + Objects.requireNonNullElse(version, "(not packaged)")
        + ", for the policies of Kyverno 1.19";
  }

  @Override
  public void run() {
    terminal.text().println(text());
  }
}
