package dev.pratique.internal.extension;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Action;
import dev.pratique.ResourceChange;
import dev.pratique.Status;
import dev.pratique.Violation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a rule's body found. Immutable, so a body with a fixed message can build its pass once.
 *
 * @param patched the requested resource as the rule leaves it, if the rule changed it
 * @param action what a failure does, if that is not the rule's own action
 */
public record Outcome(
    Status status,
    String message,
    List<Violation> violations,
    @Nullable JsonNode patched,
    List<ResourceChange> changes,
    List<String> exceptions,
    Map<String, String> properties,
    Map<String, String> auditAnnotations,
    @Nullable Action action,
    @Nullable List<Outcome> parts) {

  private static final Outcome NONE = all(List.of());

  public static Outcome of(Status status, String message) {
    return new Outcome(
        status, message, List.of(), null, List.of(), List.of(), Map.of(), Map.of(), null, null);
  }

  public static Outcome pass(String message) {
    return of(Status.PASS, message);
  }

  public static Outcome fail(String message) {
    return of(Status.FAIL, message);
  }

  public static Outcome skip(String message) {
    return of(Status.SKIP, message);
  }

  public static Outcome error(String message) {
    return of(Status.ERROR, message);
  }

  /** Returns no result at all, as if the rule had not matched. */
  public static Outcome none() {
    return NONE;
  }

  /**
   * Returns several results of one rule. Only the parts count, and the last patched resource among
   * them.
   */
  public static Outcome all(List<Outcome> parts) {
    return new Outcome(
        Status.SKIP,
        "",
        List.of(),
        null,
        List.of(),
        List.of(),
        Map.of(),
        Map.of(),
        null,
        List.copyOf(parts));
  }

  public boolean isNone() {
    return parts != null && parts.isEmpty();
  }

  /** Returns whether this is a failure, or has one among its parts. */
  public boolean fails() {
    return parts == null ? status == Status.FAIL : parts.stream().anyMatch(Outcome::fails);
  }

  public Outcome withViolations(List<? extends Violation> found) {
    return new Outcome(
        status,
        message,
        List.copyOf(found),
        patched,
        changes,
        exceptions,
        properties,
        auditAnnotations,
        action,
        parts);
  }

  public Outcome withPatched(JsonNode resource) {
    return new Outcome(
        status,
        message,
        violations,
        resource,
        changes,
        exceptions,
        properties,
        auditAnnotations,
        action,
        parts);
  }

  public Outcome withChanges(List<? extends ResourceChange> wanted) {
    return new Outcome(
        status,
        message,
        violations,
        patched,
        List.copyOf(wanted),
        exceptions,
        properties,
        auditAnnotations,
        action,
        parts);
  }

  public Outcome withExceptions(List<String> names) {
    return new Outcome(
        status,
        message,
        violations,
        patched,
        changes,
        List.copyOf(names),
        properties,
        auditAnnotations,
        action,
        parts);
  }

  public Outcome withProperties(Map<String, String> details) {
    return new Outcome(
        status,
        message,
        violations,
        patched,
        changes,
        exceptions,
        details,
        auditAnnotations,
        action,
        parts);
  }

  public Outcome withAuditAnnotations(Map<String, String> annotations) {
    return new Outcome(
        status,
        message,
        violations,
        patched,
        changes,
        exceptions,
        properties,
        annotations,
        action,
        parts);
  }

  public Outcome withAction(Action other) {
    return new Outcome(
        status,
        message,
        violations,
        patched,
        changes,
        exceptions,
        properties,
        auditAnnotations,
        other,
        parts);
  }
}
