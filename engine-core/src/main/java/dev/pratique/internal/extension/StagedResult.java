package dev.pratique.internal.extension;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Action;
import dev.pratique.Manifest;
import dev.pratique.ResourceChange;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.Violation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** The outcome of a rule, with what it means for the request. */
public record StagedResult(
    CompiledRule rule,
    Stage stage,
    Outcome.Single outcome,
    Action action,
    boolean readSecret,
    boolean missedData)
    implements RuleResult {
  @Override
  public boolean denies() {
    return switch (status()) {
      case FAIL -> action == Action.ENFORCE && concernsRequest();
      case ERROR -> concernsRequest() && semantics().errorDenies(this);
      default -> false;
    };
  }

  public Semantics semantics() {
    return rule.policy().semantics();
  }

  @Override
  public String reportedRule() {
    return semantics().reportedRule(this);
  }

  /** Returns false for background work, which has no say in the answer. */
  public boolean concernsRequest() {
    return stage.compareTo(Stage.GENERATE) < 0;
  }

  /** Returns whether the rule neither passed nor was skipped. */
  public boolean isAdverse() {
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
    return outcome.exceptions().stream().map(Exemption::name).toList();
  }

  @Override
  public List<Manifest> exceptionDocuments() {
    return outcome.exceptions().stream().map(Exemption::manifest).toList();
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
  public Optional<JsonNode> response() {
    return Optional.ofNullable(outcome.response());
  }

  @Override
  public OptionalInt failedCheck() {
    return outcome.failedCheck();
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
