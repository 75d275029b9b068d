package dev.pratique.kubernetes.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Rule;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.spi.ApiResource;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The stored resources of the kinds that some policies match, for a check from outside. */
public record MatchedResources(
    Connection connection, PolicySet policies, String namespace, Predicate<ApiResource> kinds)
    implements Manifests {
  private static final String NAME = "<cluster>";

  private record Stored(JsonNode tree) implements Manifest {
    @Override
    public Position positionOf(String pointer) {
      return Position.of(NAME, 0, 0);
    }
  }

  @Override
  public void read(Limits limits, Consumer<Manifest> documents, Consumer<Diagnostic> problems) {
    Catalog catalog;
    try {
      catalog = connection.discovery().refresh(Deadline.after(Duration.ofSeconds(30)));
    } catch (ApiException e) {
      problems.accept(problem("its kinds", e));
      return;
    }
    List<Rule.Trigger> triggers =
        policies.policies().stream()
            .flatMap(policy -> policy.rules().stream())
            .flatMap(rule -> rule.triggers().stream())
            .toList();
    for (ApiResource kind : catalog.stored(triggers).stream().filter(kinds).toList()) {
      try {
        connection
            .resources()
            .forEach(
                kind,
                kind.isNamespaced() ? namespace : "",
                "",
                tree -> documents.accept(new Stored(tree)));
      } catch (ApiException e) {
        problems.accept(problem(kind.plural(), e));
      }
    }
  }

  private static Diagnostic problem(String what, ApiException cause) {
    return Problem.error(
        Code.UNREADABLE_FILE,
        Position.of(NAME, 0, 0),
        "the cluster does not list " + what + ": " + cause.getMessage(),
        "check the kubeconfig, and the rights of its user");
  }
}
