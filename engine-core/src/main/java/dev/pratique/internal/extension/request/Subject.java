package dev.pratique.internal.extension.request;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Operation;
import dev.pratique.User;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.json.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request during one evaluation, with its resource as mutated so far. Not thread-safe. */
public final class Subject {
  private final Circumstances around;
  private final JsonNode resource;
  private final Operation operation;
  private @Nullable JsonNode requestJson;

  private Subject(Circumstances around, JsonNode resource, Operation operation) {
    this.around = around;
    this.resource = resource;
    this.operation = operation;
  }

  public static Subject of(ResourceRequest request, Environment environment) {
    return new Subject(
        new Circumstances(request, environment), request.resource(), request.operation());
  }

  /** Returns the same request about another state of the resource. */
  public Subject withResource(JsonNode other) {
    return new Subject(around, other, operation);
  }

  /** Returns the request as it arrived. */
  public ResourceRequest request() {
    return around.request;
  }

  public Environment environment() {
    return around.environment;
  }

  public Operation operation() {
    return operation;
  }

  /** Returns the resource as mutated so far; for a DELETE, the stored one. */
  public JsonNode resource() {
    return resource;
  }

  /** Returns the group of the resource or, for a subresource, of its parent. */
  public String group() {
    return around.group;
  }

  /** Returns the version of the resource or, for a subresource, of its parent. */
  public String version() {
    return around.version;
  }

  /** Returns the kind of the resource or, for a subresource, of its parent. */
  public String kind() {
    return around.kind;
  }

  /** Returns whether this is a subresource whose parent is known by its {@link #plural} only. */
  public boolean isKindUnknown() {
    return around.isKindUnknown;
  }

  /** Returns the name of {@link #kind} in API paths. */
  public String plural() {
    return around.plural();
  }

  public String subresource() {
    return around.subresource;
  }

  public String namespace() {
    return around.namespace;
  }

  /** Returns the resource's own name, which is empty for exec and before a name is generated. */
  public String name() {
    return Json.text(resource.path("metadata"), "name");
  }

  public JsonNode labels() {
    return resource.path("metadata").path("labels");
  }

  public boolean isNamespace() {
    return around.kind.equals("Namespace") && around.group.isEmpty();
  }

  /** Returns whether the user's roles are not stated, and there is no source to ask. */
  public boolean lacksRoles() {
    return around.lacksRoles();
  }

  /**
   * Returns the user with their roles, which may have to be looked up. Throws if it {@link
   * #lacksRoles}.
   */
  public Optional<User> userWithRoles() {
    return around.userWithRoles();
  }

  /**
   * Returns the labels of the resource's namespace; none if it is cluster-scoped. Throws if they
   * cannot be had.
   */
  public JsonNode namespaceLabels() {
    JsonNode namespace = namespaceObject();
    return namespace == null
        ? MissingNode.getInstance()
        : namespace.path("metadata").path("labels");
  }

  /** Returns the resource's Namespace; null if it is cluster-scoped. Throws if it cannot be had. */
  public @Nullable JsonNode namespaceObject() {
    return around.namespaceObject();
  }

  /** Returns the variable {@code request}. Its fields are worked out when they are read. */
  public JsonNode requestJson() {
    if (requestJson == null) {
      requestJson = new ObjectNode(JsonNodeFactory.instance, new RequestFields(this));
    }
    return requestJson;
  }
}
