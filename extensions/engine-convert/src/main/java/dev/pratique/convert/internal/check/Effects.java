package dev.pratique.convert.internal.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Decision;
import dev.pratique.Operation;
import dev.pratique.Rule;
import dev.pratique.RuleResult;
import dev.pratique.Status;
import dev.pratique.internal.extension.change.GeneratedLabels;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What some policies did with a request.
 *
 * @param objection the first failure or error, in words; empty if there is none
 * @param others the resources that are generated or changed
 */
public record Effects(
    boolean isAllowed,
    Status status,
    String objection,
    JsonNode resource,
    Set<JsonNode> others,
    boolean isDue) {
  static Effects of(Decision decision) {
    List<RuleResult> results = decision.results();
    Optional<RuleResult> problem =
        results.stream()
            .filter(each -> each.status() != Status.PASS && each.status() != Status.SKIP)
            .filter(each -> each.rule().type() != Rule.Type.CLEANUP)
            .findFirst();
    boolean passes = results.stream().anyMatch(each -> each.status() == Status.PASS);
    return new Effects(
        decision.allowed(),
        problem.map(RuleResult::status).orElse(passes ? Status.PASS : Status.SKIP),
        problem
            .map(
                each ->
                    each.status().name().toLowerCase(Locale.ROOT) + ": " + each.message().strip())
            .orElse(""),
        decision.patchedResource(),
        decision.changes().stream()
            .map(change -> GeneratedLabels.removeFrom(change.desired()))
            .collect(Collectors.toSet()),
        results.stream()
            .anyMatch(
                each -> each.rule().type() == Rule.Type.CLEANUP && each.status() == Status.PASS));
  }

  /** Says how the effects of the new policies differ; nothing if they do not. */
  Optional<String> differenceTo(Effects after, Probe probe) {
    // Nobody wants a deletion blocked because a variable has no value in it.
    if (probe.request().operation() == Operation.DELETE
        && status == Status.ERROR
        && after.objection.isEmpty()) {
      return Optional.empty();
    }
    if (probe.fit() == Probe.Fit.OTHER_TYPE && !after.objection.isEmpty()) {
      return Optional.empty();
    }
    if (objection.isEmpty() != after.objection.isEmpty()
        || (isAllowed != after.isAllowed && probe.fit() == Probe.Fit.VALID)) {
      return Optional.of(
          "the rule gives " + verdict(probe) + " and its conversion " + after.verdict(probe));
    }
    if (status == Status.ERROR || after.status == Status.ERROR) {
      return Optional.empty();
    }
    if (!Json.equal(resource, after.resource)) {
      return Optional.of("its conversion patches it otherwise");
    }
    if (others.size() != after.others.size()
        || !others.stream()
            .allMatch(one -> after.others.stream().anyMatch(other -> Json.equal(one, other)))) {
      return Optional.of("its conversion writes other resources");
    }
    return isDue == after.isDue ? Optional.empty() : Optional.of("only one of the two deletes it");
  }

  private String verdict(Probe probe) {
    // A message may quote a value.
    String shown =
        probe.request().kind().equals("Secret")
            ? status.name().toLowerCase(Locale.ROOT)
            : objection;
    return objection.isEmpty()
        ? "no objection"
        : "`" + shown + "`" + (isAllowed ? "" : ", which denies,");
  }
}
