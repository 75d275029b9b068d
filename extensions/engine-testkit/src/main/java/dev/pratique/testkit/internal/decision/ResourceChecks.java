package dev.pratique.testkit.internal.decision;

import static dev.pratique.offline.internal.text.Descriptions.section;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Manifest;
import dev.pratique.Request;
import dev.pratique.ResourceChange;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.offline.internal.resource.ResourceDiff;
import dev.pratique.offline.internal.resource.ResourceId;
import dev.pratique.offline.internal.text.Descriptions;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks the resources that a decision patches, generates and changes. */
public final class ResourceChecks {
  private static final String DIFFERENCE = "Difference (- expected, + actual):";

  private final DecisionUnderTest subject;
  private final Decision decision;

  public ResourceChecks(DecisionUnderTest subject) {
    this.subject = subject;
    this.decision = subject.decision();
  }

  public void requirePatchedTo(Object resource) {
    // Both sides get the defaults, as the API server fills them in again after each mutation.
    UnaryOperator<JsonNode> decoding =
        decision instanceof TestedDecision tested ? tested.decoding() : UnaryOperator.identity();
    String difference =
        ResourceDiff.between(
            decoding.apply(Request.create(resource).resource()),
            decoding.apply(decision.patchedResource()));
    subject.require(
        difference.isEmpty(),
        "to be patched to the given resource",
        () -> section(DIFFERENCE, difference) + whyPatched());
  }

  public void requireNoPatch() {
    requireNoErrorIn(Rule.Type.MUTATE);
    String difference =
        ResourceDiff.between(decision.request().resource(), decision.patchedResource());
    subject.require(
        difference.isEmpty(),
        "not to be patched",
        () ->
            section(DIFFERENCE, difference)
                + subject.why(result -> result.patchedResource().isPresent()));
  }

  public void requireValueAt(String pointer, @Nullable Object value) {
    JsonNode wanted = tree(value);
    JsonNode found = decision.patchedResource().at(pointer);
    subject.require(
        ResourceDiff.between(wanted, found).isEmpty(),
        "to have " + show(wanted) + " at " + pointer + ", but it has " + show(found),
        this::whyPatched);
  }

  public void requireNoValueAt(String pointer) {
    JsonNode found = decision.patchedResource().at(pointer);
    subject.require(
        found.isMissingNode(),
        "to have nothing at " + pointer + ", but it has " + show(found),
        this::whyPatched);
  }

  public void requireIdempotence() {
    subject.require(
        decision instanceof TestedDecision,
        "to be decided by a PolicyTester, which can mutate it again",
        () -> "");
    requireNoErrorIn(Rule.Type.MUTATE);
    subject.require(
        !decision.patch().isEmpty(), "to be mutated, but no rule changed it", this::whyPatched);
    ((TestedDecision) decision).mutateAgain().forEach(this::requireNoFurtherChange);
  }

  private void requireNoFurtherChange(Decision again) {
    String difference = ResourceDiff.between(decision.patchedResource(), again.patchedResource());
    Set<Rule> culprits =
        again.results().stream()
            .filter(
                result ->
                    result.status() == Status.ERROR
                        || (!difference.isEmpty() && result.patchedResource().isPresent()))
            .map(RuleResult::rule)
            .collect(Collectors.toSet());
    subject.require(
        culprits.isEmpty() && difference.isEmpty(),
        "to be mutated idempotently, but a second "
            + again.request().operation()
            + (difference.isEmpty() ? " ends in an error" : " changes it again"),
        () ->
            section("Difference (- first time, + second time):", difference)
                + section("Why:", Descriptions.explain(again, culprits::contains)));
  }

  public void requireNothingGenerated() {
    requireNoErrorIn(Rule.Type.GENERATE);
    List<JsonNode> generated = changed(Rule.Type.GENERATE);
    subject.require(
        generated.isEmpty(),
        "to generate nothing",
        () -> section("Generated:", names(generated)) + subject.whyOfType(Rule.Type.GENERATE));
  }

  public void requireChange(Rule.Type type, String wish, Object resource) {
    JsonNode wanted = GeneratedLabels.removeFrom(Request.create(resource).resource());
    ResourceId id = ResourceId.of(wanted);
    List<JsonNode> all = changed(type);
    List<String> differences =
        all.stream()
            .filter(other -> ResourceId.of(other).equals(id))
            .map(other -> ResourceDiff.between(wanted, GeneratedLabels.removeFrom(other)))
            .toList();
    subject.require(
        !differences.isEmpty(),
        wish + " " + id + ", but it did not",
        () -> section("Instead:", names(all)) + subject.whyOfType(type));
    subject.require(
        differences.contains(""),
        wish + " " + id + " as given",
        () -> section(DIFFERENCE, differences.get(0)) + subject.whyOfType(type));
  }

  private void requireNoErrorIn(Rule.Type type) {
    Predicate<RuleResult> isError =
        result -> result.status() == Status.ERROR && result.rule().type() == type;
    subject.require(
        decision.results().stream().noneMatch(isError),
        "to have no error in a " + Descriptions.word(type) + " rule",
        () -> subject.why(isError));
  }

  private String whyPatched() {
    return subject.whyOfType(Rule.Type.MUTATE, Rule.Type.VERIFY_IMAGES);
  }

  private List<JsonNode> changed(Rule.Type type) {
    return decision.changes().stream()
        .filter(change -> change.rule().type() == type)
        .map(ResourceChange::desired)
        .toList();
  }

  // Inside a map, a string stays a string instead of being read as YAML.
  private static JsonNode tree(@Nullable Object value) {
    return value instanceof Manifest manifest
        ? manifest.tree()
        : Request.payload(Collections.singletonMap("value", value)).resource().path("value");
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
