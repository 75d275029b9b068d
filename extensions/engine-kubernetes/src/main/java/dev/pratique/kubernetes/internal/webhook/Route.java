package dev.pratique.kubernetes.internal.webhook;

import static java.util.Objects.requireNonNullElse;

import dev.pratique.FailurePolicy;
import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.WebhookSettings;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One webhook's share of the policies, and its path on the server.
 *
 * <p>The path says everything that the server needs to pick the policies; see {@link Placements}. A
 * path that ends after the failure policy, such as {@code /validate/fail}, serves all policies that
 * have it.
 *
 * @param changesOnly whether it is called just to take on the generate and mutate-existing work of
 *     fail-closed policies; see {@link CallerKey}
 * @param family the kinds of policy that it serves, by the prefix that Kyverno gives their
 *     webhooks; null for all
 * @param conversion the resource that the API server converts for it, if it exists for that
 * @param policy the one policy that it serves; empty for all that have no webhook of their own
 */
public record Route(
    boolean mutating,
    FailurePolicy failurePolicy,
    boolean changesOnly,
    @Nullable String family,
    @Nullable Conversion conversion,
    String policy) {
  public static final String POLICY_CHECK = "/policies";

  private static final String UNPREFIXED = "base";
  private static final Pattern PATH =
      Pattern.compile(
          "/(?<side>mutate|validate)/(?<failure>fail|ignore)(?:/key/(?<token>[0-9a-f]+))?"
              + "(?<changes>/changes)?(?:/family/(?<family>[a-z0-9]+))?"
              + "(?:/converted/(?<conversion>[^/]+/[^/]+/[^/]+/[^/]+))?"
              + "(?:/placed/(?<cluster>[0-9a-f]+)-(?<namespaced>[0-9a-f]+))?"
              + "(?:/finegrained/(?<policy>.+))?");

  /** A path that was called. The token is empty, and the placement null, if it has none. */
  public record Call(Route route, String token, Placements.@Nullable Digests placement) {}

  /** Which of the webhooks of its family a policy is on. */
  record Place(FailurePolicy failurePolicy, boolean isOwn) {
    static final Place USUAL = new Place(FailurePolicy.FAIL, false);

    static Place of(Policy policy) {
      return new Place(policy.failurePolicy(), hasOwnWebhook(policy));
    }
  }

  /** Returns the route that serves all policies with a failure policy. */
  public static Route all(boolean mutating, FailurePolicy failurePolicy) {
    return new Route(mutating, failurePolicy, false, null, null, "");
  }

  static Route of(boolean mutating, Policy policy) {
    String own = hasOwnWebhook(policy) ? policy.name() : "";
    return new Route(mutating, policy.failurePolicy(), false, policy.webhook().family(), null, own);
  }

  /** A namespaced policy never has one, so that no tenant can fill the configuration. */
  private static boolean hasOwnWebhook(Policy policy) {
    WebhookSettings asked = policy.webhook();
    // Among Kyverno's newer kinds, a timeout is reason enough.
    boolean hasOwnTimeout = !asked.family().isEmpty() && asked.timeoutSeconds().isPresent();
    return policy.namespace().isEmpty()
        && (!asked.matchConditions().isEmpty() || asked.standsAlone() || hasOwnTimeout)
        && ResourceNames.isDnsName(policy.name());
  }

  public static Optional<Call> parse(String path) {
    Matcher parts = PATH.matcher(path);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String family = parts.group("family");
    String conversion = parts.group("conversion");
    Route route =
        new Route(
            parts.group("side").equals("mutate"),
            parts.group("failure").equals("fail") ? FailurePolicy.FAIL : FailurePolicy.IGNORE,
            parts.group("changes") != null,
            UNPREFIXED.equals(family) ? "" : family,
            conversion == null ? null : Conversion.parse(conversion),
            requireNonNullElse(parts.group("policy"), ""));
    String cluster = parts.group("cluster");
    return Optional.of(
        new Call(
            route,
            requireNonNullElse(parts.group("token"), ""),
            cluster == null ? null : new Placements.Digests(cluster, parts.group("namespaced"))));
  }

  Route forChanges() {
    return new Route(mutating, failurePolicy, true, family, conversion, policy);
  }

  Route converting(Conversion conversion) {
    return new Route(mutating, failurePolicy, changesOnly, family, conversion, policy);
  }

  /** Returns whether the API server admits a request when the call fails, and so quotes no URL. */
  boolean failsOpen() {
    return changesOnly || failurePolicy == FailurePolicy.IGNORE;
  }

  /** Returns whether a policy, as it is now, belongs on this route. */
  boolean serves(Policy candidate) {
    return serves(candidate, Place.of(candidate));
  }

  /** A policy's own webhook serves it for as long as it is registered. */
  boolean serves(Policy candidate, Place place) {
    boolean isHere = place.failurePolicy() == failurePolicy && (family == null || !place.isOwn());
    return (isHere || !policy.isEmpty()) && couldServe(candidate);
  }

  /** Returns whether some version of a policy's webhook settings would put it on this route. */
  boolean couldServe(Policy candidate) {
    return (family == null || family.equals(candidate.webhook().family()))
        && (policy.isEmpty() || policy.equals(candidate.qualifiedName()))
        && ((conversion == null && !changesOnly)
            || candidate.rules().stream().anyMatch(this::isFor));
  }

  private boolean isFor(Rule rule) {
    return (conversion == null || conversion.isNeededBy(rule))
        && (!changesOnly || changesOthers(rule));
  }

  boolean followsUp(Rule rule, Place place) {
    return serves(rule.policy(), place) && isFor(rule) && (failsOpen() || !changesOthers(rule));
  }

  static boolean changesOthers(Rule rule) {
    return rule.type() == Rule.Type.GENERATE || rule.type() == Rule.Type.MUTATE_EXISTING;
  }

  /** Returns the start of the path, which holds nothing that a caller chose. */
  public String label() {
    return (mutating ? "/mutate/" : "/validate/") + failureName();
  }

  String path(String token, Placements.@Nullable Digests placement) {
    return label()
        + (token.isEmpty() ? "" : "/key/" + token)
        + (changesOnly ? "/changes" : "")
        + (family == null ? "" : "/family/" + (family.isEmpty() ? UNPREFIXED : family))
        + (conversion == null ? "" : "/converted/" + conversion.path())
        + (placement == null || !policy.isEmpty()
            ? ""
            : "/placed/" + placement.clusterWide() + "-" + placement.namespaced())
        + (policy.isEmpty() ? "" : "/finegrained/" + policy);
  }

  /** Returns Kyverno's name, which is part of each denial that users and their scripts see. */
  String name() {
    // No part of a DNS name has more than 63 characters.
    String own = policy.matches("[a-z0-9-]{1,40}") ? policy : Trees.hash(Trees.of(policy));
    return (family == null || family.isEmpty() ? "" : family + ".")
        + (changesOnly ? "changes." : "")
        + (conversion == null
            ? ""
            : "converted-" + Trees.hash(Trees.of(conversion.path())).substring(0, 8) + ".")
        + (mutating ? "mutate" : "validate")
        + ".kyverno.svc-"
        + failureName()
        + (policy.isEmpty() ? "" : "-finegrained-" + own);
  }

  private String failureName() {
    return failurePolicy == FailurePolicy.FAIL ? "fail" : "ignore";
  }
}
