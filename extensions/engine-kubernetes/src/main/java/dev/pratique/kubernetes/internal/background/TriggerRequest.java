package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Operation;
import dev.pratique.Request;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.List;

/**
 * The request for which a rule runs.
 *
 * @param resource as it is stored now, or as the request had it if it is not stored
 * @param review the AdmissionReview, or a missing node for a resource that was found in the cluster
 */
public record TriggerRequest(JsonNode resource, JsonNode review) {
  public static TriggerRequest found(JsonNode resource) {
    return new TriggerRequest(resource, MissingNode.getInstance());
  }

  /** Returns a stand-in, with no user, for a request that was lost. */
  public static TriggerRequest madeUp(Operation operation, JsonNode resource) {
    Ref ref = Ref.of(resource);
    ObjectNode review = Trees.object();
    ObjectNode request = review.putObject("request").put("operation", operation.name());
    request.put("name", ref.name());
    request.put("namespace", ref.kind().equals("Namespace") ? ref.name() : ref.namespace());
    request
        .putObject("kind")
        .put("group", ResourceId.of(ref).group())
        .put("version", versionOf(resource))
        .put("kind", ref.kind());
    if (operation == Operation.DELETE) {
      request.set("oldObject", resource);
    }
    return new TriggerRequest(resource, review);
  }

  /** Returns whether a review's object is the resource that gets stored. */
  public static boolean writesResource(JsonNode review) {
    String operation = review.at("/request/operation").asText();
    return (operation.equals("CREATE") || operation.equals("UPDATE"))
        && review.at("/request/subResource").asText("").isEmpty();
  }

  public boolean wasFound() {
    return !review.path("request").isObject();
  }

  /** Returns whether the resource is stored as such, so that it can be looked at again later. */
  public boolean lasts() {
    return wasFound() || writesResource(review);
  }

  public Operation operation() {
    return Operation.valueOf(review.at("/request/operation").asText("CREATE"));
  }

  /** Returns the request with the resource as it is now, so that late work undoes no newer work. */
  public Request request() {
    if (wasFound()) {
      return Request.create(resource);
    }
    if (!lasts()) {
      return Request.fromReview(review);
    }
    ObjectNode copy = review.deepCopy();
    ObjectNode request = Trees.child(copy, "request");
    request.set("object", resource);
    if (operation() == Operation.UPDATE) {
      request.set("oldObject", Outlines.complete(request.path("oldObject"), resource));
    }
    // The version that the request used may have been retired since.
    for (String field : List.of("kind", "resource")) {
      if (request.get(field) instanceof ObjectNode named) {
        named.put("version", versionOf(resource));
      }
    }
    return Request.fromReview(copy);
  }

  /** Returns the same request, as if it had come from the user of another. */
  public TriggerRequest byUserOf(TriggerRequest other) {
    ObjectNode copy = (wasFound() ? madeUp(Operation.CREATE, resource).review : review).deepCopy();
    Trees.child(copy, "request").set("userInfo", other.review.at("/request/userInfo"));
    return new TriggerRequest(resource, copy);
  }

  private static String versionOf(JsonNode resource) {
    String apiVersion = resource.path("apiVersion").asText();
    return apiVersion.substring(apiVersion.indexOf('/') + 1);
  }
}
