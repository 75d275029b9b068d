package dev.pratique.kubernetes.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Recognises the requests that the reconcilers caused, so that rules do not set each other off. */
public final class OwnRequests {
  private final Api api;
  private @Nullable String user;

  public OwnRequests(Api api) {
    this.api = api;
  }

  /**
   * A service account is ours alone. A person may run the controller under their own name, and then
   * the field manager tells the two apart; alone it would not do, since anyone can state it.
   */
  public boolean includes(JsonNode review) {
    JsonNode request = review.path("request");
    String name = request.at("/userInfo/username").asText();
    boolean marked =
        name.startsWith("system:serviceaccount:")
            || request.at("/options/fieldManager").asText().equals(Resources.FIELD_MANAGER);
    return marked && isOwnUser(name);
  }

  public boolean isOwnUser(String name) {
    return name.equals(user());
  }

  /** Returns the name under which we call the API server; empty if that does not tell. */
  public synchronized String user() {
    if (user == null) {
      user = ask("v1").or(() -> ask("v1beta1")).orElse("");
    }
    return user;
  }

  private Optional<String> ask(String version) {
    String apiVersion = "authentication.k8s.io/" + version;
    JsonNode review = Trees.object().put("apiVersion", apiVersion).put("kind", "SelfSubjectReview");
    try {
      String path = "/apis/" + apiVersion + "/selfsubjectreviews";
      return Optional.of(
          api.send("POST", path, review, Api.patiently()).at("/status/userInfo/username").asText());
    } catch (ApiException e) {
      if (e.isNotFound()) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
