package dev.pratique.kubernetes.internal.background;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Request;
import dev.pratique.kubernetes.internal.client.Trees;

/**
 * Why a rule runs: a resource, and the admission request for it if there was one.
 *
 * @param resource as it is stored now, or as the request had it if it is not stored
 * @param review the AdmissionReview, or a missing node for a resource that was found in the cluster
 */
public record Cause(JsonNode resource, JsonNode review) {
  public static Cause found(JsonNode resource) {
    return new Cause(resource, MissingNode.getInstance());
  }

  /** Returns whether the resource is stored as such, so that it can be looked at again later. */
  public boolean lasts() {
    JsonNode request = review.path("request");
    return !request.isObject() || new Admitted(review).writesResource();
  }

  public boolean isCreation() {
    return lasts() && review.at("/request/operation").asText("CREATE").equals("CREATE");
  }

  /** Returns the request with the resource as it is now, so that late work undoes no newer work. */
  public Request request() {
    if (!review.path("request").isObject()) {
      return Request.create(resource);
    }
    return Request.fromReview(lasts() ? reviewWith(resource) : review);
  }

  /** Returns what is needed, beside the resource, to make this cause again. */
  public JsonNode withoutResource() {
    return review.path("request").isObject() ? reviewWith(Trees.object()) : Trees.object();
  }

  private JsonNode reviewWith(JsonNode object) {
    ObjectNode copy = review.deepCopy();
    Trees.child(copy, "request").set("object", object);
    return copy;
  }
}
