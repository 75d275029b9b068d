package dev.pratique.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.compare.PolicyComparison;
import dev.pratique.offline.input.ParallelReader;
import dev.pratique.offline.input.ResourceFiles;
import dev.pratique.offline.report.Printable;
import dev.pratique.offline.report.SortedJson;
import dev.pratique.offline.scenario.Scenario;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Shows which resources get another verdict or another patch under new policies.",
    footer = "Exits with 1 if any does.",
    sortOptions = false,
    abbreviateSynopsis = true)
final class CompareCommand implements Callable<Integer> {
  private enum Style {
    TEXT,
    JSON
  }

  @Parameters(
      index = "0",
      paramLabel = "OLD",
      description = "A file or folder of today's policies.")
  private String oldPath = "";

  @Parameters(
      index = "1",
      paramLabel = "NEW",
      description = "A file or folder of the policies to replace them.")
  private String newPath = "";

  @Mixin private ResourceOptions subjects = new ResourceOptions();
  @Mixin private EngineOptions engine = new EngineOptions();

  @Option(
      names = "--output-format",
      paramLabel = "FORMAT",
      description = "text (the default) or json.")
  private Style style = Style.TEXT;

  private final Terminal terminal;
  private int compared;
  private int differing;
  private int unmatched;

  CompareCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    subjects.requireAny();
    Inputs inputs = engine.inputs(terminal);
    try (ResourceFiles resources = subjects.files(inputs).open()) {
      compare(inputs, resources);
      resources.notes().forEach(inputs::note);
    }
    terminal
        .text()
        .println(
            style == Style.JSON
                ? "],\"compared\":" + compared + ",\"unmatched\":" + unmatched + "}"
                : differing
                    + " of "
                    + compared
                    + " resources differ"
                    + (unmatched == 0 ? "" : "; no rule of either set matched " + unmatched));
    if (compared == 0 && inputs.errors().isEmpty()) {
      throw new CommandException("there is no resource to compare");
    }
    return differing == 0 && inputs.errors().isEmpty() ? ExitCodes.OK : ExitCodes.FAILED;
  }

  private void compare(Inputs inputs, ResourceFiles resources) {
    Scenario scenario = subjects.scenario(engine.scenario(inputs), resources);
    PolicySet before = engine.compile(scenario, inputs, List.of(oldPath)).policies();
    PolicySet after = engine.compile(scenario, inputs, List.of(newPath)).policies();
    if (!inputs.errors().isEmpty()) {
      throw new CommandException("nothing was compared, since a policy is invalid");
    }
    terminal.text().print(style == Style.JSON ? "{\"differences\":[" : "");
    printAll(
        inputs,
        resources.documents(),
        resource -> PolicyComparison.of(before, after, scenario, resource));
    EvaluationOptions withValues = scenario.addValuesTo(EvaluationOptions.defaults());
    subjects.forEachPayloadGroup(
        inputs,
        (payloads, request) ->
            printAll(
                inputs,
                payloads,
                payload -> PolicyComparison.of(before, after, request.apply(payload), withValues)));
  }

  private void printAll(
      Inputs inputs, Manifests documents, Function<Manifest, PolicyComparison> compare) {
    ParallelReader.forEach(
        documents,
        inputs.limits(),
        document -> {
          PolicyComparison comparison = compare.apply(document);
          Position position = document.position();
          return () -> print(position, comparison);
        },
        inputs::report);
  }

  private void print(Position position, PolicyComparison comparison) {
    compared++;
    unmatched += comparison.isMatched() ? 0 : 1;
    if (comparison.differs()) {
      terminal
          .text()
          .print(
              style == Style.JSON
                  ? (differing == 0 ? "" : ",") + SortedJson.compact(json(position, comparison))
                  : Printable.lines(position + " " + comparison) + "\n\n");
      differing++;
    }
  }

  private static JsonNode json(Position position, PolicyComparison comparison) {
    Request request = comparison.request();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("position", position.toString())
            .put("kind", request.kind())
            .put("namespace", request.namespace())
            .put("name", request.name())
            .put("oldVerdict", comparison.oldVerdict().name())
            .put("newVerdict", comparison.newVerdict().name())
            .put("patchDiffers", comparison.patchDiffers())
            .put("otherResourcesDiffer", comparison.otherResourcesDiffer());
    ArrayNode policies = json.putArray("changedPolicies");
    comparison.changedPolicies().forEach(policies::add);
    return json.put("details", comparison.toString());
  }
}
