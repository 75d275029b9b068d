package dev.pratique.internal.extension.request;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Operation;
import dev.pratique.User;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request during one evaluation, with its resource as mutated so far. Not thread-safe. */
public final class Subject {
  private final RequestFacts facts;
  private final JsonNode resource;
  private final Operation operation;
  private final Subject beforePolicy;
  private @Nullable JsonNode requestJson;

  private Subject(RequestFacts facts, JsonNode resource, @Nullable Subject beforePolicy) {
    this.facts = facts;
    this.resource = resource;
    this.operation = facts.request.operation();
    this.beforePolicy = requireNonNullElse(beforePolicy, this);
  }

  public static Subject of(ResourceRequest request, Environment environment) {
    return new Subject(new RequestFacts(request, environment), request.resource(), null);
  }

  /** Returns the same request about another state of the resource. */
  public Subject withResource(JsonNode other) {
    return new Subject(facts, other, null);
  }

  /** Returns the request as a mutation left it for the next rule of the same policy. */
  public Subject withEdit(JsonNode edited) {
    return new Subject(facts, edited, beforePolicy);
  }

  /** Returns the request as it was before the running policy's own mutations. */
  public Subject beforePolicy() {
    return beforePolicy;
  }

  /**
   * Returns whether the request only lets go of an object that is being deleted. The new object's
   * timestamp proves nothing, since a client can send one.
   */
  public boolean releasesObject() {
    JsonNode old = request().oldObject();
    return operation == Operation.UPDATE
        && old != null
        && old.path("metadata").hasNonNull("deletionTimestamp")
        && finalizers(old).containsAll(finalizers(resource))
        && Json.equal(withoutBookkeeping(old), withoutBookkeeping(resource));
  }

  private static List<String> finalizers(JsonNode resource) {
    return Json.texts(resource.path("metadata").path("finalizers"));
  }

  private static JsonNode withoutBookkeeping(JsonNode resource) {
    JsonNode metadata =
        Json.shallowCopy(resource.path("metadata"))
            .remove(List.of("finalizers", "managedFields", "resourceVersion"));
    return Json.shallowCopy(resource).remove(List.of("status")).set("metadata", metadata);
  }

  /** Returns the request as it arrived. */
  public ResourceRequest request() {
    return facts.request;
  }

  public Environment environment() {
    return facts.environment;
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
    return facts.group;
  }

  /** Returns the version of the resource or, for a subresource, of its parent. */
  public String version() {
    return facts.version;
  }

  /** Returns the kind of the resource or, for a subresource, of its parent. */
  public String kind() {
    return facts.kind;
  }

  /** Returns whether this is a subresource whose parent is known by its {@link #plural} only. */
  public boolean isKindUnknown() {
    return facts.isKindUnknown;
  }

  /** Returns the name of {@link #kind} in API paths; the likeliest, if the kind is unknown. */
  public String plural() {
    return plurals().isEmpty() ? "" : plurals().get(0);
  }

  /** Returns the one {@link #plural} of a known kind, or else all that its name can have. */
  public List<String> plurals() {
    return facts.plurals();
  }

  public String subresource() {
    return facts.subresource;
  }

  public String namespace() {
    return facts.namespace;
  }

  /** Returns the resource's own name, which is empty for exec and before a name is generated. */
  public String name() {
    return Json.text(resource.path("metadata"), "name");
  }

  public JsonNode labels() {
    return resource.path("metadata").path("labels");
  }

  public boolean isNamespace() {
    return facts.kind.equals("Namespace") && facts.group.isEmpty();
  }

  /** Returns whether the user's roles are not stated, and there is no source to ask. */
  public boolean lacksRoles() {
    return facts.lacksRoles();
  }

  /**
   * Returns the user with their roles, which may have to be looked up. Throws if it {@link
   * #lacksRoles}.
   */
  public Optional<User> userWithRoles() {
    return facts.userWithRoles();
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
    return facts.namespaceObject();
  }

  /** Returns the variable {@code request}. Its fields are worked out when they are read. */
  public JsonNode requestJson() {
    if (requestJson == null) {
      requestJson = new ObjectNode(JsonNodeFactory.instance, new RequestFields(this));
    }
    return requestJson;
  }
}
