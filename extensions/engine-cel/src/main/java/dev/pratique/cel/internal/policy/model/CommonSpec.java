package dev.pratique.cel.internal.policy.model;

import dev.pratique.EvaluationMode;
import dev.pratique.FailurePolicy;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * What all kinds of policy state in the same way.
 *
 * @param namespace of a namespaced kind; empty for a cluster-wide one
 * @param admission whether the policy runs at admission
 * @param background whether it runs in scans
 */
public record CommonSpec(
    Field document,
    String kind,
    String name,
    Optional<String> namespace,
    EvaluationMode mode,
    FailurePolicy failurePolicy,
    boolean admission,
    boolean background,
    boolean skipsBackgroundRequests,
    OptionalInt timeoutSeconds,
    MatchResources match,
    List<NamedExpression> matchConditions,
    List<NamedExpression> variables,
    List<NamedExpression> auditAnnotations) {

  static CommonSpec read(Field document) {
    return read(document, "Kubernetes", "JSON");
  }

  /** Reads a policy whose kind has these evaluation modes. */
  static CommonSpec read(Field document, String... modes) {
    Field spec = document.get("spec");
    String word = Choices.read(spec.get("evaluation").get("mode"), "an evaluation mode", modes);
    EvaluationMode mode = EvaluationMode.valueOf(word.toUpperCase(Locale.ROOT));
    Field constraints = spec.get("matchConstraints");
    MatchResources match = MatchResources.read(constraints);
    if (mode == EvaluationMode.KUBERNETES && match.rules().isEmpty()) {
      (constraints.isPresent() ? constraints : spec)
          .refusedInCluster(
              "spec.matchConstraints: Required value: a matchConstraints with at least one resource rule is required")
          .error(
              Code.MISSING_FIELD,
              "a matchConstraints with at least one resource rule is required",
              "say which resources the policy is about in `matchConstraints.resourceRules`");
      // A broken policy is an error on what it matches, which must not be every request.
      match = match.withRules(List.of(ResourceRule.nothing(constraints)));
    }
    return read(document, mode, match);
  }

  static CommonSpec read(Field document, EvaluationMode mode, MatchResources match) {
    Field spec = document.get("spec");
    Field evaluation = spec.get("evaluation");
    String kind = document.get("kind").text();
    Field namespace = document.get("metadata").get("namespace");
    boolean isNamespaced = kind.startsWith("Namespaced");
    if (namespace.hasContent() && !isNamespaced) {
      namespace.warning(
          Code.SUSPICIOUS,
          "a `" + kind + "` applies in all namespaces, whichever it states",
          "remove it, or use a namespaced kind");
    }
    int timeout = spec.get("webhookConfiguration").get("timeoutSeconds").intOr(0);
    return new CommonSpec(
        document,
        kind,
        document.get("metadata").get("name").text(),
        isNamespaced ? Optional.of(namespace.textOr("default")) : Optional.empty(),
        mode,
        spec.get("failurePolicy").text().equals("Ignore")
            ? FailurePolicy.IGNORE
            : FailurePolicy.FAIL,
        evaluation.get("admission").get("enabled").booleanOr(true),
        evaluation.get("background").get("enabled").booleanOr(true),
        evaluation.get("skipBackgroundRequests").booleanOr(true),
        timeout > 0 ? OptionalInt.of(timeout) : OptionalInt.empty(),
        match,
        NamedExpression.readConditions(spec.get("matchConditions")),
        NamedExpression.readVariables(spec.get("variables")),
        NamedExpression.readAuditAnnotations(spec.get("auditAnnotations")));
  }

  /** Returns where the policy's rule is written. */
  public Field spec() {
    return document.get("spec");
  }

  /** Returns these expressions after those that all kinds have. */
  List<CelText> expressionsWith(Stream<CelText> others) {
    return Stream.concat(
            Stream.of(matchConditions, variables, auditAnnotations)
                .flatMap(NamedExpression::expressionsOf),
            others)
        .toList();
  }
}
