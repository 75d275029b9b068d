package dev.pratique;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.provider.Provider;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * An operation on a resource, to be decided.
 *
 * <p>Wherever a resource is taken as an {@code Object} it may be a {@link JsonNode}, a {@link
 * Manifest}, one YAML or JSON document as a {@code String}, {@code byte[]} or {@link Path}, a
 * {@code Map}, or any object that Jackson can write, such as a fabric8 model. Text that is not
 * exactly one document throws {@link InvalidInputException}. A tree is not copied: leave it
 * unchanged while the request or its decision is in use.
 *
 * <p>Immutable: each {@code with} method returns a copy.
 */
public interface Request {
  /**
   * Returns the creation of a resource. This is also how a manifest or a stored resource is
   * checked.
   */
  static Request create(Object resource) {
    return Provider.get().request(Operation.CREATE, requireNonNull(resource), null);
  }

  /** Returns the replacement of a stored resource. */
  static Request update(Object oldResource, Object newResource) {
    return Provider.get()
        .request(Operation.UPDATE, requireNonNull(newResource), requireNonNull(oldResource));
  }

  /** Returns the deletion of a stored resource. */
  static Request delete(Object resource) {
    return Provider.get().request(Operation.DELETE, null, requireNonNull(resource));
  }

  /**
   * Returns a connection with options such as a {@code PodExecOptions}. Say what it connects to
   * with {@link #withSubresource}, {@link #withNamespace} and {@link #withName}.
   */
  static Request connect(Object options) {
    return Provider.get().request(Operation.CONNECT, requireNonNull(options), null);
  }

  /**
   * Returns a document that is no Kubernetes resource, which only policies in JSON mode look at.
   */
  static Request payload(Object document) {
    return Provider.get().payloadRequest(document, EvaluationMode.JSON);
  }

  /**
   * Returns Envoy's {@code CheckRequest}, given in protobuf's JSON form, for policies in the mode
   * {@code Envoy}.
   */
  @Incubating
  static Request envoyCheck(Object checkRequest) {
    return Provider.get().payloadRequest(checkRequest, EvaluationMode.ENVOY);
  }

  /**
   * Returns a document with the {@code attributes} of an HTTP request, for policies in the mode
   * {@code HTTP}.
   */
  @Incubating
  static Request httpCheck(Object checkRequest) {
    return Provider.get().payloadRequest(checkRequest, EvaluationMode.HTTP);
  }

  /**
   * Returns the request in an AdmissionReview.
   *
   * @throws IllegalArgumentException if it holds no well-formed request
   */
  static Request fromReview(Object admissionReview) {
    return Provider.get().reviewRequest(admissionReview);
  }

  /**
   * Says who asks. With no user, {@code match} ignores subjects and roles, and {@code exclude} does
   * not fire on them.
   */
  Request withUser(User user);

  /**
   * Directs the request at a subresource.
   *
   * @param parentApiVersion the API version of the parent, such as {@code apps/v1}
   * @param parentKind the kind of the parent, such as {@code Deployment}
   * @param subresource its name, such as {@code scale}
   */
  Request withSubresource(String parentApiVersion, String parentKind, String subresource);

  /** Sets the name of the request, whatever its object says, and leaves the object as it is. */
  Request withName(String name);

  /**
   * Sets the namespace of the request, whatever its object says, and leaves the object as it is.
   * This is for a {@link #connect}; for a manifest, see {@link #withDefaultNamespace}.
   */
  Request withNamespace(String namespace);

  /**
   * Puts a resource that states no namespace into this one, as {@code kubectl apply --namespace}
   * and {@code helm install} do: rules also find it in {@code metadata.namespace}. Kubernetes' and
   * Kyverno's cluster-scoped kinds are left alone; any other kind counts as namespaced.
   */
  Request withDefaultNamespace(String namespace);

  /** States the labels of the resource's namespace, so that no source is asked for them. */
  Request withNamespaceLabels(Map<String, String> labels);

  /** Marks the request as a dry run. */
  Request withDryRun();

  /** Returns the operation. */
  Operation operation();

  /** Returns the new resource, or for a DELETE the stored one. */
  JsonNode resource();

  /** Returns the stored resource of an UPDATE or a DELETE. */
  Optional<JsonNode> oldResource();

  /**
   * Returns the document that the resource came from, if it was given as text, a file or a {@link
   * Manifest}.
   */
  Optional<Manifest> manifest();

  /** Returns the API version of the resource. */
  String apiVersion();

  /** Returns the kind of the resource. */
  String kind();

  /** Returns the name; empty if it is yet to be generated. */
  String name();

  /** Returns the namespace; empty if the resource has none. */
  String namespace();

  /** Returns the subresource; empty for the resource itself. */
  String subresource();

  /** Returns who asks. */
  Optional<User> user();

  /** Returns whether nothing will be stored. */
  boolean isDryRun();

  /** Returns whether this is a {@link #payload} or a check request, and so about no resource. */
  boolean isPayload();

  /** Returns which policies look at the request. */
  @Incubating
  EvaluationMode mode();
}
