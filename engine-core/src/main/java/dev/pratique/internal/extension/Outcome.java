package dev.pratique.internal.extension;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Action;
import dev.pratique.ResourceChange;
import dev.pratique.Status;
import dev.pratique.Violation;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a rule's body found. Immutable, so a body with a fixed message can build its pass once. */
public sealed interface Outcome {
  static Single of(Status status, String message) {
    return new Single(status, message);
  }

  static Single pass(String message) {
    return of(Status.PASS, message);
  }

  static Single fail(String message) {
    return of(Status.FAIL, message);
  }

  static Single skip(String message) {
    return of(Status.SKIP, message);
  }

  static Single error(String message) {
    return of(Status.ERROR, message);
  }

  /**
   * Returns a change to the resource that is no result of its own, since another rule of the policy
   * reports.
   */
  static Single unlistedPatch(JsonNode resource) {
    Single patch = pass("").withPatched(resource);
    patch.isListed = false;
    return patch;
  }

  /** Returns the error of a rule that threw this. */
  static Single thrown(Throwable problem) {
    if (problem instanceof EvaluationException || problem instanceof AbortException) {
      return error(String.valueOf(problem.getMessage()));
    }
    if (problem instanceof StackOverflowError) {
      return error("the rule or the resource nests too deeply to be evaluated (limit: depth)");
    }
    System.getLogger("dev.pratique")
        .log(System.Logger.Level.WARNING, "a rule failed unexpectedly", problem);
    return error("the rule failed unexpectedly: " + problem);
  }

  /** Returns no result at all, as if the rule had not matched. */
  static Outcome none() {
    return None.INSTANCE;
  }

  /** Returns the results of all the parts, none of which may be {@link Deferred}. */
  static Outcome all(List<? extends Outcome> parts) {
    List<Single> results = new ArrayList<>();
    parts.forEach(part -> results.addAll(part.results()));
    return results.isEmpty() ? none() : new Several(List.copyOf(results));
  }

  /** Returns the results, in order. */
  List<Single> results();

  /** Returns the outcome with each of its results changed. */
  default Outcome map(UnaryOperator<Single> change) {
    return all(results().stream().map(change).toList());
  }

  /** Returns whether a result is a failure. */
  default boolean fails() {
    return results().stream().anyMatch(Single::fails);
  }

  /** The rule has nothing to say about the request. */
  enum None implements Outcome {
    INSTANCE;

    @Override
    public List<Single> results() {
      return List.of();
    }
  }

  /** One result for each image, binding or target. */
  record Several(List<Single> results) implements Outcome {}

  /** An outcome that depends on the other rules of its stage, and is asked for after them. */
  record Deferred(Supplier<Outcome> later) implements Outcome {
    @Override
    public List<Single> results() {
      throw new IllegalStateException("the outcome is not known yet");
    }

    @Override
    public Outcome map(UnaryOperator<Single> change) {
      return new Deferred(() -> later.get().map(change));
    }
  }

  /** One result. Each {@code with} method returns a copy. */
  final class Single implements Outcome {
    private final Status status;
    private final String message;

    // Set only on a fresh copy, before anybody else sees it.
    private List<Violation> violations = List.of();
    private List<Ground> grounds = List.of();
    private @Nullable JsonNode patched;
    private List<ResourceChange> changes = List.of();
    private List<Exemption> exceptions = List.of();
    private Map<String, String> properties = Map.of();
    private Map<String, String> auditAnnotations = Map.of();
    private @Nullable Action action;
    private boolean endsPolicy;
    private boolean isListed = true;
    private @Nullable JsonNode response;
    private OptionalInt failedCheck = OptionalInt.empty();

    private Single(Status status, String message) {
      this.status = status;
      this.message = message;
    }

    private Single copy() {
      Single copy = new Single(status, message);
      copy.violations = violations;
      copy.grounds = grounds;
      copy.patched = patched;
      copy.changes = changes;
      copy.exceptions = exceptions;
      copy.properties = properties;
      copy.auditAnnotations = auditAnnotations;
      copy.action = action;
      copy.endsPolicy = endsPolicy;
      copy.isListed = isListed;
      copy.response = response;
      copy.failedCheck = failedCheck;
      return copy;
    }

    @Override
    public List<Single> results() {
      return List.of(this);
    }

    @Override
    public Single map(UnaryOperator<Single> change) {
      return change.apply(this);
    }

    @Override
    public boolean fails() {
      return status == Status.FAIL;
    }

    public Status status() {
      return status;
    }

    public String message() {
      return message;
    }

    public List<Violation> violations() {
      return violations;
    }

    /** Returns the requested resource as the rule leaves it; null if the rule did not change it. */
    public @Nullable JsonNode patched() {
      return patched;
    }

    public List<ResourceChange> changes() {
      return changes;
    }

    public List<Exemption> exceptions() {
      return exceptions;
    }

    public Map<String, String> properties() {
      return properties;
    }

    public Map<String, String> auditAnnotations() {
      return auditAnnotations;
    }

    /** Returns what a failure does; null for the rule's own action. */
    public @Nullable Action action() {
      return action;
    }

    /** Returns whether the policy's other mutations are dropped, whatever its failure policy. */
    public boolean endsPolicy() {
      return endsPolicy;
    }

    /** Returns false for an {@link #unlistedPatch}. */
    public boolean isListed() {
      return isListed;
    }

    /** Returns the answer to a check request; null if there is none. */
    public @Nullable JsonNode response() {
      return response;
    }

    public OptionalInt failedCheck() {
      return failedCheck;
    }

    public Single withFailedCheck(int index) {
      Single copy = copy();
      copy.failedCheck = OptionalInt.of(index);
      return copy;
    }

    public Single withResponse(JsonNode answer) {
      Single copy = copy();
      copy.response = answer;
      return copy;
    }

    public Single withViolations(List<? extends Violation> found) {
      Single copy = copy();
      copy.violations = List.copyOf(found);
      return copy;
    }

    /** Returns what tells the failure from another of its rule, which is by default its fields. */
    public List<Ground> grounds() {
      return grounds.isEmpty()
          ? violations.stream().map(violation -> new Ground(violation.path(), "")).toList()
          : grounds;
    }

    public Single withGrounds(List<Ground> found) {
      Single copy = copy();
      copy.grounds = List.copyOf(found);
      return copy;
    }

    /** Returns the status, the violations and the grounds under another message. */
    public Single reworded(String text) {
      Single copy = new Single(status, text);
      copy.violations = violations;
      copy.grounds = grounds;
      return copy;
    }

    public Single withPatched(JsonNode resource) {
      Single copy = copy();
      copy.patched = resource;
      return copy;
    }

    public Single withChanges(List<? extends ResourceChange> wanted) {
      Single copy = copy();
      copy.changes = List.copyOf(wanted);
      return copy;
    }

    public Single withExceptions(List<? extends Exemption> applied) {
      Single copy = copy();
      copy.exceptions = List.copyOf(applied);
      return copy;
    }

    public Single withProperties(Map<String, String> details) {
      Single copy = copy();
      copy.properties = details;
      return copy;
    }

    public Single withAuditAnnotations(Map<String, String> annotations) {
      Single copy = copy();
      copy.auditAnnotations = annotations;
      return copy;
    }

    public Single withAction(Action other) {
      Single copy = copy();
      copy.action = other;
      return copy;
    }

    public Single endingPolicy() {
      Single copy = copy();
      copy.endsPolicy = true;
      return copy;
    }

    @Override
    public String toString() {
      return status + ": " + message;
    }
  }
}
