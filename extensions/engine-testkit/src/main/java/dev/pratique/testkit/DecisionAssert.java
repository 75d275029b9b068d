package dev.pratique.testkit;

import static dev.pratique.offline.internal.text.Descriptions.section;

import dev.pratique.Decision;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.offline.internal.rule.RuleLookup;
import dev.pratique.offline.internal.text.Descriptions;
import dev.pratique.testkit.internal.decision.DecisionUnderTest;
import dev.pratique.testkit.internal.decision.ResourceChecks;
import dev.pratique.testkit.internal.decision.RuleChecks;
import org.assertj.core.api.AbstractAssert;
import org.jspecify.annotations.Nullable;

/**
 * Assertions on a decision. A failure prints why the rules did what they did.
 *
 * <p>A rule is named as {@code policy/rule}, by its own name if only one policy has it, or by its
 * policy's name, which stands for all of that policy's rules. Copies for Pod controllers go by the
 * name of the rule they came from. A name that no rule has fails every assertion. Of several
 * results the gravest counts: error, fail, warn, pass, skip.
 *
 * <p>A resource is anything that {@link Request} takes. Not thread-safe.
 */
public final class DecisionAssert extends AbstractAssert<DecisionAssert, Decision> {

  DecisionAssert(Decision actual) {
    super(actual, DecisionAssert.class);
  }

  /** Asserts that the request is admitted, whatever the results; no rule need have matched. */
  public DecisionAssert isAllowed() {
    DecisionUnderTest subject = subject();
    subject.require(
        actual.allowed(),
        "to be allowed, but it was denied",
        () -> subject.why(RuleResult::denies));
    return this;
  }

  /** Asserts that a rule denies the request by failing. A denial by errors alone does not count. */
  public DecisionAssert isDenied() {
    DecisionUnderTest subject = subject();
    subject.require(!actual.allowed(), "to be denied, but it was allowed", subject::whyAll);
    subject.require(
        actual.results().stream()
            .anyMatch(result -> result.denies() && result.status() != Status.ERROR),
        "to be denied by a rule that fails, but it was denied by an error",
        () -> subject.why(RuleResult::denies));
    return this;
  }

  /** Asserts that at least one rule passed, and that none failed, warned or had an error. */
  public DecisionAssert passes() {
    DecisionUnderTest subject = subject();
    subject.require(!actual.results().isEmpty(), "to pass, but no rule matched", subject::whyAll);
    RuleResult gravest = RuleLookup.gravest(actual.results()).orElseThrow();
    subject.require(
        gravest.status() == Status.PASS,
        "to pass, but "
            + Descriptions.name(gravest.rule())
            + " gave "
            + Descriptions.word(gravest.status()),
        () -> subject.why(result -> result.status() == gravest.status()));
    return this;
  }

  /** Asserts that a rule matched and passed. */
  public RuleAssert passesRule(String name) {
    return hasStatus(name, Status.PASS, "to pass");
  }

  /** Asserts that a rule matched and failed, whether that denies the request or not. */
  public RuleAssert failsRule(String name) {
    return hasStatus(name, Status.FAIL, "to fail");
  }

  /** Asserts that a rule matched, but a precondition, an anchor or an exception skipped it. */
  public RuleAssert skipsRule(String name) {
    return hasStatus(name, Status.SKIP, "to skip");
  }

  /** Asserts that a rule matched and could not be evaluated. */
  public RuleAssert hasErrorInRule(String name) {
    return hasStatus(name, Status.ERROR, "to have an error in");
  }

  /**
   * Asserts that a rule exists and did not match. The decision has to come from a {@link
   * PolicyTester} or carry an explanation, since otherwise a misspelt name could not be told.
   */
  public DecisionAssert doesNotMatchRule(String name) {
    new RuleChecks(subject()).requireNoMatch(name);
    return this;
  }

  /** Asserts that a warning for the client holds this text. */
  public DecisionAssert hasWarningContaining(String text) {
    DecisionUnderTest subject = subject();
    subject.require(
        actual.warnings().stream().anyMatch(warning -> warning.contains(text)),
        "to have a warning with \""
            + text
            + "\""
            + (actual.warnings().isEmpty() ? ", but it has none" : ""),
        () -> warnings() + subject.whyAll());
    return this;
  }

  /** Asserts that the client gets no warning. */
  public DecisionAssert hasNoWarnings() {
    subject().require(actual.warnings().isEmpty(), "to have no warnings", this::warnings);
    return this;
  }

  /** Asserts that the resource is exactly this one after mutation, whatever the order of keys. */
  public DecisionAssert isPatchedTo(Object resource) {
    resources().requirePatchedTo(resource);
    return this;
  }

  /** Asserts that no rule changed the resource, and that none failed to for an error. */
  public DecisionAssert isNotPatched() {
    resources().requireNoPatch();
    return this;
  }

  /**
   * Asserts a value of the resource after mutation.
   *
   * @param pointer a JSON Pointer, in which a slash within a key is {@code ~1}
   * @param value a string, number, boolean, list, map or tree; the string {@code "1"} is no number
   */
  public DecisionAssert hasValueAt(String pointer, @Nullable Object value) {
    resources().requireValueAt(pointer, value);
    return this;
  }

  /** Asserts that the resource has nothing at a JSON Pointer after mutation. */
  public DecisionAssert hasNoValueAt(String pointer) {
    resources().requireNoValueAt(pointer);
    return this;
  }

  /**
   * Asserts that the resource was mutated, and that mutating the result changes nothing more,
   * neither for the same request nor for a later update. Otherwise GitOps tools see drift for ever.
   * The decision has to come from a {@link PolicyTester}.
   */
  public DecisionAssert isMutatedIdempotently() {
    resources().requireIdempotence();
    return this;
  }

  /**
   * Asserts that this resource is among those generated. Kyverno's tracking labels do not count.
   */
  public DecisionAssert generates(Object resource) {
    resources().requireChange(Rule.Type.GENERATE, "to generate", resource);
    return this;
  }

  /** Asserts that nothing is generated, and not for an error. */
  public DecisionAssert generatesNothing() {
    resources().requireNothingGenerated();
    return this;
  }

  /** Asserts that a rule changes a stored resource, its target, into this one. */
  public DecisionAssert mutatesTargetTo(Object resource) {
    resources().requireChange(Rule.Type.MUTATE_EXISTING, "to change the target", resource);
    return this;
  }

  private RuleAssert hasStatus(String name, Status status, String wish) {
    RuleChecks checks = new RuleChecks(subject());
    return new RuleAssert(
        this, name, checks.rulesNamed(name), checks.requireStatus(name, status, wish));
  }

  DecisionUnderTest subject() {
    isNotNull();
    return new DecisionUnderTest(actual, message -> failure("%s", message));
  }

  private ResourceChecks resources() {
    return new ResourceChecks(subject());
  }

  private String warnings() {
    return section("Warnings:", String.join("\n", actual.warnings()));
  }
}
