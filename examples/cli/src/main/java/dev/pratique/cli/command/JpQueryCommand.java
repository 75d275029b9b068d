package dev.pratique.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.report.SortedJson;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Evaluates expressions on a YAML or JSON document.")
final class JpQueryCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "EXPRESSION",
      description = "Without any, one is read from standard input.")
  private List<String> expressions = new ArrayList<>();

  @Option(
      names = {"-i", "--input"},
      paramLabel = "FILE",
      description = "The document. The default is standard input.")
  private String input = Inputs.STANDARD_INPUT;

  @Option(
      names = {"-q", "--query"},
      split = ",",
      paramLabel = "FILE",
      description = "A file that holds an expression.")
  private List<String> queryFiles = new ArrayList<>();

  @Option(
      names = {"-c", "--compact"},
      description = "Prints JSON on one line.")
  private boolean compact;

  @Option(
      names = {"-u", "--unquoted"},
      description = "Prints a text without quotes.")
  private boolean unquoted;

  @Mixin private LimitOptions limits = new LimitOptions();

  private final Terminal terminal;

  JpQueryCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Inputs inputs = new Inputs(terminal, limits.limits());
    List<String> queries = new ArrayList<>(expressions);
    if (queries.isEmpty() && queryFiles.isEmpty() && input.equals(Inputs.STANDARD_INPUT)) {
      throw new CommandException("give an expression, --query FILE or --input FILE");
    }
    for (String file :
        queries.isEmpty() && queryFiles.isEmpty() ? List.of(Inputs.STANDARD_INPUT) : queryFiles) {
      queries.add(new String(inputs.bytes(file), UTF_8).replace("\uFEFF", "").strip());
    }
    JsonNode document = document(inputs);
    PolicyEngine engine = PolicyEngine.builder().limits(inputs.limits()).build();
    for (String query : queries) {
      JsonNode result = evaluate(engine, query, document);
      terminal.text().println("# " + query);
      terminal
          .text()
          .println(
              unquoted && result.isTextual()
                  ? result.textValue()
                  : compact ? SortedJson.compact(result) : SortedJson.indented(result));
    }
    return ExitCodes.OK;
  }

  private JsonNode document(Inputs inputs) {
    byte[] text = inputs.bytes(input);
    try {
      return Request.payload(text).resource();
    } catch (InvalidInputException notOneDocument) {
      String name = input.equals(Inputs.STANDARD_INPUT) ? "<stdin>" : input;
      List<Manifest> documents = inputs.read(name, text);
      if (documents.isEmpty()) {
        return NullNode.getInstance();
      }
      inputs.note("only the first of " + documents.size() + " documents is queried");
      return documents.get(0).tree();
    }
  }

  private static JsonNode evaluate(PolicyEngine engine, String query, JsonNode document) {
    try {
      return engine.query(query, document);
    } catch (IllegalArgumentException e) {
      throw new CommandException("`" + query + "` cannot be evaluated: " + e.getMessage());
    }
  }
}
