package dev.pratique.internal.extension.request;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.User;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What stays the same about a request while its resource is mutated, looked up at most once. */
final class RequestFacts {
  final ResourceRequest request;
  final Environment environment;
  final String group;
  final String version;
  final String kind;
  final String subresource;
  final String namespace;
  final boolean isKindUnknown;
  private @Nullable List<String> plurals;
  private @Nullable User withRoles;
  private @Nullable JsonNode namespaceObject;

  RequestFacts(ResourceRequest request, Environment environment) {
    this.request = request;
    this.environment = environment;
    this.subresource = request.subresource();
    this.namespace = request.namespace();
    ResourceRequest.Parent parent = request.parent();
    JsonNode stated = request.envelope().get("resource");
    if (parent == null && stated != null && !subresource.isEmpty()) {
      this.group = Json.text(stated, "group");
      this.version = Json.text(stated, "version");
      Optional<ApiResource> known =
          environment.settings().kinds().byPlural(group, Json.text(stated, "resource"));
      this.kind = known.map(ApiResource::kind).orElse(request.kind());
      // For `status` the parent itself is sent; for `scale`, an object of another group.
      this.isKindUnknown =
          known.isEmpty() && !KindCatalog.groupOf(request.apiVersion()).equals(group);
    } else {
      String apiVersion = parent == null ? request.apiVersion() : parent.apiVersion();
      this.group = KindCatalog.groupOf(apiVersion);
      this.version = KindCatalog.versionOf(apiVersion);
      this.kind = parent == null ? request.kind() : parent.kind();
      this.isKindUnknown = false;
    }
  }

  List<String> plurals() {
    if (plurals == null) {
      String stated = Json.text(request.envelope().path("resource"), "resource");
      plurals =
          stated.isEmpty()
              ? environment.settings().kinds().possiblePlurals(group, kind)
              : List.of(stated);
    }
    return plurals;
  }

  Optional<User> userWithRoles() {
    if (withRoles == null && request.user().isPresent()) {
      User user = request.user().get();
      boolean isComplete =
          statesRoles(user) || (!environment.sources().hasRoles() && !lacksRoles());
      withRoles = isComplete ? user : environment.sources().withRoles(user, namespace);
    }
    return Optional.ofNullable(withRoles);
  }

  /** A user that the caller made has the roles it was given; the API server never sends any. */
  boolean lacksRoles() {
    String sender = Json.text(request.envelope().path("userInfo"), "username");
    return !sender.isEmpty()
        && !environment.sources().hasRoles()
        && request
            .user()
            .filter(user -> user.name().equals(sender) && !statesRoles(user))
            .isPresent();
  }

  private static boolean statesRoles(User user) {
    return !user.roles().isEmpty() || !user.clusterRoles().isEmpty();
  }

  @Nullable JsonNode namespaceObject() {
    if (namespaceObject == null && !namespace.isEmpty()) {
      JsonNode labels = request.namespaceLabels();
      namespaceObject =
          labels == null ? environment.sources().namespace(namespace) : namespaceWith(labels);
      if (namespaceObject == null) {
        throw new EvaluationException(
            "the rule needs the labels of namespace " + namespace + ", which was not found");
      }
    }
    return namespaceObject;
  }

  private JsonNode namespaceWith(JsonNode labels) {
    ObjectNode object = Json.object().put("apiVersion", "v1").put("kind", "Namespace");
    object.putObject("metadata").put("name", namespace).set("labels", labels);
    return object;
  }
}
