package dev.pratique;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * Why each rule did what it did; {@code toString()} prints it for people. Values are left out for a
 * rule that was given a Secret or read one. Immutable.
 */
public interface Explanation {
  /** Returns the steps of all rules, those that did not match too, in the order they were taken. */
  List<Step> steps();

  /** One thing that decided, or that was worked out on the way. Immutable. */
  interface Step {
    /** Returns the rule. */
    Rule rule();

    /** Returns what the step is about. */
    Kind kind();

    /** Returns one sentence, with the {@link #values} in it. Its wording may change. */
    String text();

    /** Returns the values that were compared or produced; empty where they might be secret. */
    List<JsonNode> values();
  }

  /** What a step is about. More constants may be added. */
  enum Kind {
    /** A {@code match} or {@code exclude} clause. */
    MATCH,
    /** A variable or context entry got its value. */
    VARIABLE,
    /** A precondition, a deny condition or a CEL expression. */
    CONDITION,
    /** A policy exception. */
    EXCEPTION,
    /** A field broke the rule. */
    VIOLATION,
    /** One JSON Patch operation that the rule made. */
    PATCH,
    /** An image was looked at. */
    IMAGE,
    /** The rule's result. */
    RESULT
  }
}
