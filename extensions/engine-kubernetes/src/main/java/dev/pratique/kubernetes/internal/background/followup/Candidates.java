package dev.pratique.kubernetes.internal.background.followup;

import dev.pratique.Policy;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Rule;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.function.Predicate;

/** The rules of one policy set that can leave something to do after an answer. Immutable. */
record Candidates(PolicySet policies, List<Rule> rules) {
  static Candidates of(PolicySet policies, Predicate<Rule> wanted) {
    return new Candidates(
        policies,
        policies.policies().stream()
            .filter(Policy::appliesAtAdmission)
            .flatMap(policy -> policy.rules().stream())
            .filter(wanted)
            .toList());
  }

  /** Returns those whose kinds fit a request. Their other conditions take an evaluation. */
  List<Rule> forRequest(Request request, Catalog catalog, Predicate<Rule> served) {
    if (rules.isEmpty()) {
      return List.of();
    }
    String plural =
        catalog.find(request.apiVersion(), request.kind()).map(ApiResource::plural).orElse("");
    // A subresource has another kind than the parent that rules name.
    boolean anyKind = !request.subresource().isEmpty();
    return rules.stream()
        .filter(rule -> anyKind || names(rule, request.kind(), plural))
        .filter(rule -> rule.policy().namespace().map(request.namespace()::equals).orElse(true))
        .filter(served)
        .toList();
  }

  private static boolean names(Rule rule, String kind, String plural) {
    return rule.triggers().stream()
        .anyMatch(
            it ->
                Wildcard.matches(it.kind(), kind)
                    && (plural.isEmpty() || Wildcard.matches(it.resource(), plural)));
  }
}
