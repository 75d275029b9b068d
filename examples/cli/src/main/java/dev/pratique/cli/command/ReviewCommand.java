package dev.pratique.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.AdmissionWebhook;
import dev.pratique.Deadline;
import dev.pratique.EvaluationOptions;
import dev.pratique.Limits;
import dev.pratique.MalformedReviewException;
import dev.pratique.Manifest;
import dev.pratique.PolicySet;
import dev.pratique.cli.input.Inputs;
import dev.pratique.cli.output.CommandException;
import dev.pratique.cli.output.Terminal;
import dev.pratique.offline.report.SortedJson;
import dev.pratique.offline.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Prints a webhook's answer to a recorded AdmissionReview.",
    sortOptions = false,
    abbreviateSynopsis = true)
final class ReviewCommand implements Callable<Integer> {
  enum Call {
    MUTATE,
    VALIDATE
  }

  @Parameters(arity = "1..*", paramLabel = "POLICY", description = "Files or folders of policies.")
  private List<String> policyPaths = new ArrayList<>();

  @Option(
      names = "--request",
      required = true,
      paramLabel = "FILE",
      description = "The AdmissionReview, as JSON or YAML; - is standard input.")
  private String request = "";

  @Option(
      names = "--phase",
      paramLabel = "PHASE",
      description = "Runs only mutate or validate. The default is one after the other.")
  private @Nullable Call phase;

  @Mixin private EngineOptions engine = new EngineOptions();

  private final Terminal terminal;

  ReviewCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Inputs inputs = engine.inputs(terminal);
    byte[] review = asJson(inputs);
    Scenario scenario = engine.scenario(inputs).build();
    PolicySet policies = engine.compile(scenario, inputs, policyPaths).policies();
    AdmissionWebhook webhook =
        AdmissionWebhook.builder(() -> policies)
            .options(scenario.addValuesTo(EvaluationOptions.defaults()))
            .build();
    try {
      terminal.text().println(new String(answer(webhook, review, inputs.limits()).body(), UTF_8));
    } catch (MalformedReviewException e) {
      throw new CommandException(request + ": " + e.getMessage());
    }
    return inputs.errors().isEmpty() ? ExitCodes.OK : ExitCodes.FAILED;
  }

  private AdmissionWebhook.Answer answer(AdmissionWebhook webhook, byte[] review, Limits limits)
      throws MalformedReviewException {
    Deadline deadline = Deadline.after(limits.timeout());
    if (phase == null) {
      return webhook.mutateAndValidate(review, deadline);
    }
    return phase == Call.MUTATE
        ? webhook.mutate(review, deadline)
        : webhook.validate(review, deadline);
  }

  // JSON goes to the webhook as it is, even if damaged, since it answers whatever has a uid.
  private byte[] asJson(Inputs inputs) {
    byte[] file = inputs.bytes(request);
    if (file.length > 1 && file[0] == '{' && file[1] != 0) {
      return file;
    }
    List<Manifest> documents = inputs.read(request, file);
    if (documents.size() != 1) {
      throw new CommandException(
          request
              + ": one AdmissionReview is needed, but there are "
              + documents.size()
              + " documents");
    }
    return SortedJson.compact(documents.get(0).tree()).getBytes(UTF_8);
  }
}
