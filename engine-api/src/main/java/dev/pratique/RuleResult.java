package dev.pratique;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** What one rule made of a request. An image rule gives several. Immutable. */
public interface RuleResult {
  /** Returns the rule. */
  Rule rule();

  /** Returns the rule's policy. */
  default Policy policy() {
    return rule().policy();
  }

  /** Returns the outcome. */
  Status status();

  /** Returns the message, in Kyverno's words. */
  String message();

  /** Returns what a failure of this rule does to this request, after overrides. */
  Action action();

  /** Returns whether this result alone denies the request. */
  boolean denies();

  /** Returns the JSON Pointer of the first offending field, where the rule knows one. */
  default Optional<String> path() {
    return violations().stream().findFirst().map(Violation::path);
  }

  /**
   * Returns the offending fields: the first, or all under {@link
   * EvaluationOptions#withAllViolations}.
   */
  List<Violation> violations();

  /** Returns the names of the policy exceptions that applied. */
  List<String> exceptions();

  /** Returns the details that a policy report carries as {@code properties}. */
  Map<String, String> properties();

  /** Returns the requested resource as this rule left it, if the rule changed it. */
  Optional<JsonNode> patchedResource();

  /** Returns the other resources that this rule wants created or changed. */
  List<ResourceChange> changes();

  /** Returns the documents of the {@link #exceptions}. */
  @Incubating
  List<Manifest> exceptionDocuments();

  /** Returns the {@code rule} of this result's entry in a policy report, which may be empty. */
  @Incubating
  String reportedRule();

  /** Returns the response that a policy in the mode {@code Envoy} or {@code HTTP} gave. */
  @Incubating
  Optional<JsonNode> response();

  /**
   * Returns which of the rule's {@link Rule#checks} was false, counting from 0. Those before it
   * held, and so did all of them if the result is a pass.
   */
  @Incubating
  OptionalInt failedCheck();

  /**
   * Returns whether a data source gave the policy a Secret, from which the message and the
   * properties may then have been made. The requested resource does not count.
   */
  @Incubating
  boolean readSecret();

  /**
   * Returns whether a data source failed the policy, or did not have a kind that it listed. A
   * default may have covered that, so the result can be any.
   */
  @Incubating
  boolean missedData();
}
