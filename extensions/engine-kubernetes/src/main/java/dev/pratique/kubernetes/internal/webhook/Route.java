package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.FailurePolicy;
import dev.pratique.Policy;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One webhook: its name in the configuration, its path on the server, and the policies it serves.
 *
 * @param policy the one policy that it serves, as {@code namespace/name} or {@code name}; empty for
 *     all those that have no webhook of their own
 */
public record Route(boolean mutating, FailurePolicy failurePolicy, String policy) {
  public static final String POLICY_CHECK = "/policies";
  private static final String OWN = "finegrained";

  static Route of(boolean mutating, Policy policy) {
    return new Route(mutating, policy.failurePolicy(), ownName(policy));
  }

  /** Returns the four that policies share. */
  public static List<Route> shared() {
    return Stream.of(FailurePolicy.values())
        .flatMap(policy -> Stream.of(new Route(true, policy, ""), new Route(false, policy, "")))
        .toList();
  }

  public static Optional<Route> parse(String path) {
    for (Route route : shared()) {
      String prefix = route.path() + "/" + OWN + "/";
      if (path.equals(route.path())) {
        return Optional.of(route);
      } else if (path.startsWith(prefix) && path.length() > prefix.length()) {
        return Optional.of(
            new Route(route.mutating, route.failurePolicy, path.substring(prefix.length())));
      }
    }
    return Optional.empty();
  }

  /** Returns the conditions that the API server can test before it calls. */
  static JsonNode matchConditions(Policy policy) {
    JsonNode spec = policy.manifest().tree().path("spec");
    return spec.path("webhookConfiguration").path("matchConditions");
  }

  static String ownName(Policy policy) {
    return matchConditions(policy).isEmpty() ? "" : policy.qualifiedName();
  }

  public String path() {
    String shared = (mutating ? "/mutate/" : "/validate/") + failureName();
    return policy.isEmpty() ? shared : shared + "/" + OWN + "/" + policy;
  }

  /** Returns Kyverno's name, which is part of each denial that users and their scripts see. */
  String name() {
    String shared = (mutating ? "mutate" : "validate") + ".kyverno.svc-" + failureName();
    if (policy.isEmpty()) {
      return shared;
    }
    String own = shared + "-" + OWN + "-" + policy.replace('/', '.');
    // A name has to be unique and a DNS name, with 63 characters to a label.
    return policy.matches("[a-z0-9-]{0,39}[a-z0-9]")
        ? own
        : shared + "-" + OWN + "-" + Trees.hash(Trees.of(policy));
  }

  private String failureName() {
    return failurePolicy == FailurePolicy.FAIL ? "fail" : "ignore";
  }
}
