package dev.pratique.testkit;

import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Violation;
import dev.pratique.offline.internal.text.Descriptions;
import dev.pratique.testkit.internal.decision.DecisionUnderTest;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Further assertions on the results that a {@link DecisionAssert} found for a rule. If there are
 * several, each assertion keeps those that satisfy it for the next. Not thread-safe.
 */
public final class RuleAssert {
  private final DecisionAssert decision;
  private final String name;
  private final List<Rule> rules;
  private final List<RuleResult> results;

  RuleAssert(DecisionAssert decision, String name, List<Rule> rules, List<RuleResult> results) {
    this.decision = decision;
    this.name = name;
    this.rules = rules;
    this.results = results;
  }

  /** Asserts the whole message, which is in Kyverno's words. */
  public RuleAssert withMessage(String message) {
    return narrow(
        result -> result.message().equals(message),
        "the message \"" + message + "\"",
        result -> Stream.of(result.message()));
  }

  /** Asserts a part of the message. */
  public RuleAssert withMessageContaining(String text) {
    return narrow(
        result -> result.message().contains(text),
        "a message with \"" + text + "\"",
        result -> Stream.of(result.message()));
  }

  /** Asserts that the field at this JSON Pointer is among those that break the rule. */
  public RuleAssert atPath(String pointer) {
    // Kyverno's messages end a path with a slash, and people copy it from there.
    String bare = pointer.endsWith("/") ? pointer.substring(0, pointer.length() - 1) : pointer;
    return narrow(
        result -> paths(result).anyMatch(path -> path.equals(pointer) || path.equals(bare)),
        "a violation at " + pointer,
        RuleAssert::paths);
  }

  /** Asserts that the policy exception of this name applied. */
  public RuleAssert byException(String exception) {
    return narrow(
        result -> result.exceptions().contains(exception),
        "the exception " + exception,
        result -> result.exceptions().stream());
  }

  /** Returns to the assertions on the decision. */
  public DecisionAssert and() {
    return decision;
  }

  private RuleAssert narrow(
      Predicate<RuleResult> test, String wanted, Function<RuleResult, Stream<String>> found) {
    List<RuleResult> kept = results.stream().filter(test).toList();
    String instead = results.stream().flatMap(found).collect(Collectors.joining("\n"));
    DecisionUnderTest subject = decision.subject();
    subject.require(
        !kept.isEmpty(),
        "to get " + wanted + " from " + name + (instead.isEmpty() ? ", but there is none" : ""),
        () -> Descriptions.section("Instead:", instead) + subject.why(rules));
    return new RuleAssert(decision, name, rules, kept);
  }

  private static Stream<String> paths(RuleResult result) {
    return result.violations().stream().map(Violation::path);
  }
}
