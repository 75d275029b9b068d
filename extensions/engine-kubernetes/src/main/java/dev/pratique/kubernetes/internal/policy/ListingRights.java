package dev.pratique.kubernetes.internal.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.Policy;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Trees;
import dev.pratique.kubernetes.internal.client.Triggers;
import dev.pratique.spi.ApiResource;
import java.time.Duration;
import java.util.List;

/** Asks the API server which kinds the controller may list, and remembers it for a while. */
final class ListingRights {
  private static final String REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";

  private final Connection connection;
  private final Cache<ApiResource, Boolean> granted =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

  ListingRights(Connection connection) {
    this.connection = connection;
  }

  /** Returns the resources that a scan for a policy would be refused. */
  List<String> lackingFor(Policy policy) {
    if (!policy.appliesInBackground()) {
      return List.of();
    }
    List<Rule.Trigger> triggers =
        policy.rules().stream()
            .filter(Rule::isScanned)
            .flatMap(rule -> rule.triggers().stream())
            .filter(trigger -> !Triggers.isAnyKind(trigger))
            .toList();
    return connection.catalog().stored(triggers).stream()
        .filter(kind -> !granted.asMap().computeIfAbsent(kind, this::ask))
        .map(kind -> kind.plural() + (kind.group().isEmpty() ? "" : "." + kind.group()))
        .toList();
  }

  private boolean ask(ApiResource kind) {
    ObjectNode review =
        Trees.object()
            .put("apiVersion", "authorization.k8s.io/v1")
            .put("kind", "SelfSubjectAccessReview");
    review
        .putObject("spec")
        .putObject("resourceAttributes")
        .put("verb", "list")
        .put("group", kind.group())
        .put("resource", kind.plural());
    return connection
        .api()
        .send("POST", REVIEWS, review, Api.patiently())
        .at("/status/allowed")
        .asBoolean();
  }
}
