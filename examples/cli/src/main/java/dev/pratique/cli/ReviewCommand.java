package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.AdmissionWebhook;
import dev.pratique.Deadline;
import dev.pratique.EvaluationOptions;
import dev.pratique.Limits;
import dev.pratique.MalformedReviewException;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.cli.report.JsonOutput;
import dev.pratique.testkit.Scenario;
import java.io.ByteArrayInputStream;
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
    Inputs inputs = new Inputs(terminal);
    byte[] review = asJson(inputs.bytes(request));
    Scenario scenario = engine.scenario(inputs);
    PolicySet policies = engine.compile(scenario, inputs, policyPaths);
    AdmissionWebhook webhook =
        AdmissionWebhook.builder(() -> policies)
            .options(scenario.addValuesTo(EvaluationOptions.defaults()))
            .build();
    try {
      terminal.text().println(new String(answer(webhook, review).body(), UTF_8));
    } catch (MalformedReviewException e) {
      throw new CommandException(request + ": " + e.getMessage());
    }
    return inputs.errors().isEmpty() ? Main.OK : Main.FAILED;
  }

  private AdmissionWebhook.Answer answer(AdmissionWebhook webhook, byte[] review)
      throws MalformedReviewException {
    Deadline deadline = Deadline.after(Limits.defaults().timeout());
    if (phase == null) {
      return webhook.mutateAndValidate(review, deadline);
    }
    return phase == Call.MUTATE
        ? webhook.mutate(review, deadline)
        : webhook.validate(review, deadline);
  }

  // JSON goes to the webhook as it is, even if damaged, since it answers whatever has a uid.
  private byte[] asJson(byte[] file) {
    if (file.length > 1 && file[0] == '{' && file[1] != 0) {
      return file;
    }
    List<Manifest> documents = Manifests.stream(request, new ByteArrayInputStream(file)).read();
    if (documents.size() != 1) {
      throw new CommandException(
          request
              + ": one AdmissionReview is needed, but there are "
              + documents.size()
              + " documents");
    }
    return JsonOutput.compact(documents.get(0).tree()).getBytes(UTF_8);
  }
}
