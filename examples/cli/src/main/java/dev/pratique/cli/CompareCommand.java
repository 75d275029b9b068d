package dev.pratique.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.EvaluationOptions;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.cli.report.JsonOutput;
import dev.pratique.cli.report.Printable;
import dev.pratique.testkit.Comparison;
import dev.pratique.testkit.Scenario;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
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
    Inputs inputs = new Inputs(terminal);
    Scenario scenario = engine.scenario(inputs);
    PolicySet oldPolicies = engine.compile(scenario, inputs, List.of(oldPath));
    PolicySet newPolicies = engine.compile(scenario, inputs, List.of(newPath));
    if (!inputs.errors().isEmpty()) {
      throw new CommandException("nothing was compared, since a policy is invalid");
    }
    Manifests resources = inputs.open(subjects.resources());
    Manifests payloads = inputs.openPayloads(subjects.payloads());
    terminal.text().print(style == Style.JSON ? "{\"differences\":[" : "");
    Workers.forEach(
        resources,
        resource ->
            Map.entry(
                resource.position(), Comparison.of(oldPolicies, newPolicies, scenario, resource)),
        this::print,
        inputs::report);
    Workers.forEach(
        payloads,
        payload ->
            Map.entry(
                payload.position(),
                Comparison.of(
                    oldPolicies,
                    newPolicies,
                    Request.payload(payload),
                    scenario.addValuesTo(EvaluationOptions.defaults()))),
        this::print,
        inputs::report);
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
    return differing == 0 && inputs.errors().isEmpty() ? Main.OK : Main.FAILED;
  }

  private void print(Map.Entry<Position, Comparison> found) {
    Comparison comparison = found.getValue();
    compared++;
    unmatched += comparison.isMatched() ? 0 : 1;
    if (comparison.differs()) {
      terminal
          .text()
          .print(
              style == Style.JSON
                  ? (differing == 0 ? "" : ",")
                      + JsonOutput.compact(json(found.getKey(), comparison))
                  : Printable.lines(found.getKey() + " " + comparison) + "\n\n");
      differing++;
    }
  }

  private static JsonNode json(Position position, Comparison comparison) {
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
