package dev.pratique.internal.extension.request;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.EvaluationMode;
import dev.pratique.Manifest;
import dev.pratique.Operation;
import dev.pratique.Request;
import dev.pratique.User;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.kind.AssumedNamespace;
import dev.pratique.internal.value.kind.KindCatalog;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link Request}.
 *
 * @param object the new resource; null for a DELETE
 * @param envelope the fields of an admission request beside its objects; those it lacks are derived
 */
public record ResourceRequest(
    Operation operation,
    @Nullable JsonNode object,
    @Nullable JsonNode oldObject,
    Optional<Manifest> manifest,
    JsonNode envelope,
    Optional<User> user,
    @Nullable Parent parent,
    @Nullable JsonNode namespaceLabels,
    EvaluationMode mode)
    implements Request {

  /** The kind that a subresource belongs to. */
  public record Parent(String apiVersion, String kind) {}

  @Override
  public Request withUser(User who) {
    return new ResourceRequest(
        operation,
        object,
        oldObject,
        manifest,
        envelope,
        Optional.of(who),
        parent,
        namespaceLabels,
        mode);
  }

  @Override
  public Request withSubresource(String parentApiVersion, String parentKind, String subresource) {
    return new ResourceRequest(
            operation,
            object,
            oldObject,
            manifest,
            envelope,
            user,
            new Parent(parentApiVersion, parentKind),
            namespaceLabels,
            mode)
        .withField("subResource", TextNode.valueOf(subresource));
  }

  @Override
  public Request withName(String name) {
    return withField("name", TextNode.valueOf(name));
  }

  @Override
  public Request withNamespace(String namespace) {
    return withField("namespace", TextNode.valueOf(namespace));
  }

  @Override
  public Request withDefaultNamespace(String namespace) {
    requireNonNull(namespace);
    if (isPayload()
        || !namespace().isEmpty()
        || KindCatalog.isBuiltInAndClusterScoped(apiVersion(), kind())) {
      return this;
    }
    if (operation == Operation.CONNECT) {
      return withNamespace(namespace);
    }
    return new ResourceRequest(
        operation,
        placed(object, namespace),
        placed(oldObject, namespace),
        manifest,
        envelope,
        user,
        parent,
        namespaceLabels,
        mode);
  }

  private static @Nullable JsonNode placed(@Nullable JsonNode resource, String namespace) {
    return resource == null || !resource.isObject()
        ? resource
        : Json.with(resource, List.of("metadata", "namespace"), new AssumedNamespace(namespace));
  }

  @Override
  public Request withNamespaceLabels(Map<String, String> labels) {
    ObjectNode tree = Json.object();
    labels.forEach(tree::put);
    return new ResourceRequest(
        operation, object, oldObject, manifest, envelope, user, parent, tree, mode);
  }

  @Override
  public Request withDryRun() {
    return withField("dryRun", BooleanNode.TRUE);
  }

  /**
   * Returns the creation of the stored resource by a user whom no rule names. As in Kyverno its old
   * object is empty and not null, so a rule that compares the two versions excuses nothing.
   */
  public ResourceRequest replayOfOldObject() {
    User nobody = User.named("pratique:replay").withGroups(List.of("pratique:replay"));
    return new ResourceRequest(
        Operation.CREATE,
        oldObject,
        Json.object(),
        Optional.empty(),
        envelope,
        Optional.of(nobody),
        parent,
        namespaceLabels,
        mode);
  }

  /** Returns the same request as if it were for the object that it carries. */
  public ResourceRequest withoutSubresource() {
    return new ResourceRequest(
            operation, object, oldObject, manifest, envelope, user, null, namespaceLabels, mode)
        .withField("subResource", TextNode.valueOf(""));
  }

  /** Returns the update that sends the resource again once it is stored. */
  public ResourceRequest unchangedUpdate() {
    return new ResourceRequest(
        Operation.UPDATE,
        resource(),
        resource(),
        manifest,
        envelope,
        user,
        parent,
        namespaceLabels,
        mode);
  }

  /** Returns the request as it goes on after mutation. */
  public ResourceRequest withObject(JsonNode mutated) {
    return new ResourceRequest(
        operation,
        object == null ? null : mutated,
        oldObject,
        manifest,
        envelope,
        user,
        parent,
        namespaceLabels,
        mode);
  }

  private ResourceRequest withField(String name, JsonNode value) {
    return new ResourceRequest(
        operation,
        object,
        oldObject,
        manifest,
        Json.shallowCopy(envelope).set(name, value),
        user,
        parent,
        namespaceLabels,
        mode);
  }

  @Override
  public JsonNode resource() {
    return object != null ? object : requireNonNull(oldObject);
  }

  @Override
  public Optional<JsonNode> oldResource() {
    return Optional.ofNullable(oldObject);
  }

  @Override
  public String apiVersion() {
    JsonNode stated = envelope.get("kind");
    if (stated == null) {
      return Json.text(resource(), "apiVersion");
    }
    String group = Json.text(stated, "group");
    return (group.isEmpty() ? "" : group + "/") + Json.text(stated, "version");
  }

  @Override
  public String kind() {
    JsonNode stated = envelope.get("kind");
    return Json.text(stated == null ? resource() : stated, "kind");
  }

  @Override
  public String name() {
    return statedOrOwn("name");
  }

  @Override
  public String namespace() {
    // The API server gives a Namespace's own name as the request's namespace.
    return kind().equals("Namespace") ? "" : statedOrOwn("namespace");
  }

  private String statedOrOwn(String field) {
    String stated = Json.text(envelope, field);
    return stated.isEmpty() ? Json.text(resource().path("metadata"), field) : stated;
  }

  @Override
  public String subresource() {
    return Json.text(envelope, "subResource");
  }

  @Override
  public boolean isPayload() {
    return mode != EvaluationMode.KUBERNETES;
  }

  @Override
  public boolean isDryRun() {
    return envelope.path("dryRun").booleanValue();
  }

  /** Leaves out the resource, which may be a Secret. */
  @Override
  public String toString() {
    return operation + " " + kind() + "/" + namespace() + "/" + name();
  }
}
