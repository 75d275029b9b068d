package dev.pratique.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifests;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "function", description = "Describes the functions that Kyverno adds to JMESPath.")
final class JpFunctionCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME", description = "The default is all of them.")
  private List<String> names = new ArrayList<>();

  private final Terminal terminal;

  JpFunctionCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    JsonNode functions =
        Manifests.classpath("dev/pratique/cli/functions.yaml").read().get(0).tree();
    List<String> wanted = new ArrayList<>(names);
    if (wanted.isEmpty()) {
      functions.properties().forEach(function -> wanted.add(function.getKey()));
    }
    for (String name : wanted) {
      JsonNode function = functions.get(name);
      if (function == null) {
        throw new CommandException(
            "`" + name + "` is not one of Kyverno's functions; `pratique jp function` lists them");
      }
      terminal.text().println("Name: " + name);
      terminal.text().println("  Signature: " + name + function.path(0).asText());
      terminal.text().println("  Note:      " + function.path(1).asText() + "\n");
    }
    return ExitCodes.OK;
  }
}
