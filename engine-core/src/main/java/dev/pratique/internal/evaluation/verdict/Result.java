package dev.pratique.internal.evaluation.verdict;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Action;
import dev.pratique.FailurePolicy;
import dev.pratique.ResourceChange;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.Violation;
import dev.pratique.internal.extension.CompiledRule;
import dev.pratique.internal.extension.Outcome;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The outcome of a rule, with what it means for the request. */
public record Result(CompiledRule rule, Stage stage, Outcome outcome, Action action)
    implements RuleResult {
  @Override
  public boolean denies() {
    return switch (status()) {
      case FAIL -> action == Action.ENFORCE && concernsRequest();
      case ERROR -> errorDenies();
      default -> false;
    };
  }

  private boolean errorDenies() {
    boolean failsClosed = rule.policy().failurePolicy() == FailurePolicy.FAIL;
    if (stage == Stage.MUTATE) {
      return failsClosed;
    }
    return concernsRequest()
        && switch (rule.policy().dialect()) {
          case CLASSIC -> failsClosed && (action == Action.ENFORCE || stage != Stage.VALIDATE);
          case CEL -> action == Action.ENFORCE;
          case KUBERNETES -> failsClosed && action == Action.ENFORCE;
        };
  }

  /** Returns false for background work, which has no say in the answer. */
  boolean concernsRequest() {
    return stage.compareTo(Stage.GENERATE) < 0;
  }

  /** Returns whether the rule neither passed nor was skipped. */
  boolean isAdverse() {
    return status() != Status.PASS && status() != Status.SKIP;
  }

  @Override
  public Status status() {
    return outcome.status();
  }

  @Override
  public String message() {
    return outcome.message();
  }

  @Override
  public List<Violation> violations() {
    return outcome.violations();
  }

  @Override
  public List<String> exceptions() {
    return outcome.exceptions();
  }

  @Override
  public Map<String, String> properties() {
    return outcome.properties();
  }

  @Override
  public Optional<JsonNode> patchedResource() {
    return Optional.ofNullable(outcome.patched());
  }

  @Override
  public List<ResourceChange> changes() {
    return outcome.changes();
  }

  @Override
  public String toString() {
    return rule
        + ": "
        + status().name().toLowerCase(Locale.ROOT)
        + (message().isEmpty() ? "" : ": " + message());
  }
}
