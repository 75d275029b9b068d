package dev.pratique.testkit;

import static dev.pratique.testkit.internal.decision.Wording.section;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Request;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.syntax.Spelling;
import dev.pratique.internal.value.JsonText;
import dev.pratique.testkit.internal.decision.Rules;
import dev.pratique.testkit.internal.decision.TestedDecision;
import dev.pratique.testkit.internal.decision.Wording;
import dev.pratique.testkit.internal.resource.Documents;
import dev.pratique.testkit.internal.resource.Normalization;
import dev.pratique.testkit.internal.resource.ResourceDiff;
import dev.pratique.testkit.internal.resource.ResourceId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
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
  private static final String DIFFERENCE = "Difference (- expected, + actual):";

  DecisionAssert(Decision actual) {
    super(actual, DecisionAssert.class);
  }

  /** Asserts that the request is admitted, whatever the results; no rule need have matched. */
  public DecisionAssert isAllowed() {
    return check(
        decision().allowed(), "to be allowed, but it was denied", () -> why(RuleResult::denies));
  }

  /** Asserts that a rule denies the request by failing. A denial by errors alone does not count. */
  public DecisionAssert isDenied() {
    check(!decision().allowed(), "to be denied, but it was allowed", this::whyAll);
    return check(
        actual.results().stream()
            .anyMatch(result -> result.denies() && result.status() != Status.ERROR),
        "to be denied by a rule that fails, but it was denied by an error",
        () -> why(RuleResult::denies));
  }

  /** Asserts that at least one rule passed, and that none failed, warned or had an error. */
  public DecisionAssert passes() {
    Optional<RuleResult> gravest = Rules.gravest(decision().results());
    check(gravest.isPresent(), "to pass, but no rule matched", this::whyAll);
    Status status = gravest.orElseThrow().status();
    return check(
        status == Status.PASS,
        "to pass, but "
            + Wording.name(gravest.orElseThrow().rule())
            + " gave "
            + Wording.word(status),
        () -> why(result -> result.status() == status));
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
    check(
        Rules.offeredTo(decision()).isPresent(),
        "to be decided by a PolicyTester or withExplanation(), so that the name `"
            + name
            + "` can be checked",
        () -> "");
    List<Rule> rules = rulesNamed(name);
    check(resultsOf(rules).isEmpty(), "not to match " + name + ", but it did", () -> why(rules));
    boolean wasOffered =
        actual.explanation().stream()
            .flatMap(explanation -> explanation.steps().stream())
            .anyMatch(step -> rules.contains(step.rule()));
    return check(
        wasOffered, "not to match " + name + ", but that rule was never tried", this::whyAll);
  }

  /** Asserts that a warning for the client holds this text. */
  public DecisionAssert hasWarningContaining(String text) {
    return check(
        decision().warnings().stream().anyMatch(warning -> warning.contains(text)),
        "to have a warning with \""
            + text
            + "\""
            + (actual.warnings().isEmpty() ? ", but it has none" : ""),
        () -> warnings() + whyAll());
  }

  /** Asserts that the client gets no warning. */
  public DecisionAssert hasNoWarnings() {
    return check(decision().warnings().isEmpty(), "to have no warnings", this::warnings);
  }

  /** Asserts that the resource is exactly this one after mutation, whatever the order of keys. */
  public DecisionAssert isPatchedTo(Object resource) {
    String difference =
        ResourceDiff.between(Request.create(resource).resource(), decision().patchedResource());
    return check(
        difference.isEmpty(),
        "to be patched to the given resource",
        () ->
            section(DIFFERENCE, difference) + whyOfType(Rule.Type.MUTATE, Rule.Type.VERIFY_IMAGES));
  }

  /** Asserts that no rule changed the resource, and that none failed to for an error. */
  public DecisionAssert isNotPatched() {
    requireNoErrorIn(Rule.Type.MUTATE);
    String difference = ResourceDiff.between(actual.request().resource(), actual.patchedResource());
    return check(
        difference.isEmpty(),
        "not to be patched",
        () ->
            section(DIFFERENCE, difference) + why(result -> result.patchedResource().isPresent()));
  }

  /**
   * Asserts a value of the resource after mutation.
   *
   * @param pointer a JSON Pointer, in which a slash within a key is {@code ~1}
   * @param value a string, number, boolean, list, map or tree; the string {@code "1"} is no number
   */
  public DecisionAssert hasValueAt(String pointer, @Nullable Object value) {
    JsonNode wanted = Documents.value(value);
    JsonNode found = decision().patchedResource().at(pointer);
    return check(
        ResourceDiff.between(wanted, found).isEmpty(),
        "to have " + JsonText.write(wanted) + " at " + pointer + ", but it has " + show(found),
        () -> whyOfType(Rule.Type.MUTATE, Rule.Type.VERIFY_IMAGES));
  }

  /** Asserts that the resource has nothing at a JSON Pointer after mutation. */
  public DecisionAssert hasNoValueAt(String pointer) {
    JsonNode found = decision().patchedResource().at(pointer);
    return check(
        found.isMissingNode(),
        "to have nothing at " + pointer + ", but it has " + show(found),
        () -> whyOfType(Rule.Type.MUTATE));
  }

  /**
   * Asserts that the resource was mutated, and that mutating the result changes nothing more,
   * neither for the same request nor for a later update. Otherwise GitOps tools see drift for ever.
   * The decision has to come from a {@link PolicyTester}.
   */
  public DecisionAssert isMutatedIdempotently() {
    check(
        decision() instanceof TestedDecision,
        "to be decided by a PolicyTester, which can mutate it again",
        () -> "");
    requireNoErrorIn(Rule.Type.MUTATE);
    check(
        !actual.patch().isEmpty(),
        "to be mutated, but no rule changed it",
        () -> whyOfType(Rule.Type.MUTATE));
    for (Decision again : ((TestedDecision) actual).mutateAgain()) {
      String difference = ResourceDiff.between(actual.patchedResource(), again.patchedResource());
      Set<Rule> culprits =
          again.results().stream()
              .filter(
                  result ->
                      result.status() == Status.ERROR
                          || (!difference.isEmpty() && result.patchedResource().isPresent()))
              .map(RuleResult::rule)
              .collect(Collectors.toSet());
      check(
          culprits.isEmpty() && difference.isEmpty(),
          "to be mutated idempotently, but a second "
              + again.request().operation()
              + (difference.isEmpty() ? " ends in an error" : " changes it again"),
          () ->
              section("Difference (- first time, + second time):", difference)
                  + section("Why:", Wording.explain(again, culprits::contains)));
    }
    return this;
  }

  /**
   * Asserts that this resource is among those generated. Kyverno's tracking labels do not count.
   */
  public DecisionAssert generates(Object resource) {
    return hasChange(Rule.Type.GENERATE, "to generate ", resource);
  }

  /** Asserts that nothing is generated, and not for an error. */
  public DecisionAssert generatesNothing() {
    requireNoErrorIn(Rule.Type.GENERATE);
    List<JsonNode> generated = changed(Rule.Type.GENERATE);
    return check(
        generated.isEmpty(),
        "to generate nothing",
        () -> section("Generated:", names(generated)) + whyOfType(Rule.Type.GENERATE));
  }

  /** Asserts that a rule changes a stored resource, its target, into this one. */
  public DecisionAssert mutatesTargetTo(Object resource) {
    return hasChange(Rule.Type.MUTATE_EXISTING, "to change the target ", resource);
  }

  private DecisionAssert hasChange(Rule.Type type, String wish, Object resource) {
    JsonNode wanted = Normalization.withoutTrackingLabels(Request.create(resource).resource());
    ResourceId id = ResourceId.of(wanted);
    List<JsonNode> all = changed(type);
    List<String> differences =
        all.stream()
            .filter(other -> ResourceId.of(other).equals(id))
            .map(other -> ResourceDiff.between(wanted, Normalization.withoutTrackingLabels(other)))
            .toList();
    check(
        !differences.isEmpty(),
        wish + id + ", but it did not",
        () -> section("Instead:", names(all)) + whyOfType(type));
    return check(
        differences.contains(""),
        wish + id + " as given",
        () -> section(DIFFERENCE, differences.get(0)) + whyOfType(type));
  }

  private RuleAssert hasStatus(String name, Status status, String wish) {
    List<Rule> rules = rulesNamed(name);
    List<RuleResult> results = resultsOf(rules);
    check(!results.isEmpty(), wish + " " + name + ", but the rule did not match", () -> why(rules));
    RuleResult gravest = Rules.gravest(results).orElseThrow();
    check(
        gravest.status() == status,
        wish + " " + name + ", but the result is " + Wording.word(gravest.status()),
        () -> Wording.error(gravest) + why(rules));
    return new RuleAssert(
        this, name, rules, results.stream().filter(result -> result.status() == status).toList());
  }

  private List<Rule> rulesNamed(String name) {
    Optional<List<Rule>> offered = Rules.offeredTo(decision());
    List<Rule> known =
        offered.orElseGet(() -> actual.results().stream().map(RuleResult::rule).toList());
    List<Rule> rules = Rules.named(known, name);
    if (rules.isEmpty()) {
      throw failure(
          "%s",
          offered.isPresent()
              ? "There is no rule or policy `" + name + "`" + Rules.suggestion(known, name)
              : "No rule or policy `"
                  + name
                  + "` matched "
                  + Wording.subject(actual.request())
                  + whyAll());
    }
    if (rules.stream().map(Rule::policy).distinct().count() > 1) {
      throw failure(
          "`%s` is ambiguous; use one of %s",
          name,
          Spelling.list(
              rules.stream().map(rule -> Wording.name(rule.origin())).distinct().toList()));
    }
    return rules;
  }

  private void requireNoErrorIn(Rule.Type type) {
    Predicate<RuleResult> isError =
        result -> result.status() == Status.ERROR && result.rule().type() == type;
    check(
        decision().results().stream().noneMatch(isError),
        "to have no error in a " + Wording.word(type) + " rule",
        () -> why(isError));
  }

  DecisionAssert check(boolean holds, String wish, Supplier<String> details) {
    if (!holds) {
      throw failure("Expected %s %s%s", Wording.subject(actual.request()), wish, details.get());
    }
    return this;
  }

  String why(List<Rule> rules) {
    String own = Wording.explain(actual, rules::contains);
    // A failed mutation ends the evaluation, so the cause may lie in another rule.
    return own.isEmpty() ? whyAll() : section("Why:", own);
  }

  private String why(Predicate<RuleResult> wanted) {
    return why(actual.results().stream().filter(wanted).map(RuleResult::rule).toList());
  }

  private String whyOfType(Rule.Type... types) {
    return section("Why:", Wording.explain(actual, rule -> List.of(types).contains(rule.type())));
  }

  private String whyAll() {
    return section("Why:", Wording.explain(actual, rule -> true));
  }

  private String warnings() {
    return section("Warnings:", String.join("\n", actual.warnings()));
  }

  private Decision decision() {
    isNotNull();
    return actual;
  }

  private List<RuleResult> resultsOf(List<Rule> rules) {
    return actual.results().stream().filter(result -> rules.contains(result.rule())).toList();
  }

  private List<JsonNode> changed(Rule.Type type) {
    return decision().changes().stream()
        .filter(change -> change.rule().type() == type)
        .map(ResourceChange::desired)
        .toList();
  }

  private static String names(List<JsonNode> resources) {
    return resources.stream()
        .map(ResourceId::of)
        .map(id -> id.apiVersion() + " " + id)
        .collect(Collectors.joining("\n"));
  }

  private static String show(JsonNode value) {
    return value.isMissingNode() ? "nothing" : JsonText.write(value);
  }
}
