package dev.pratique.cel.internal.library.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.Lookup;
import java.util.List;

/** {@code authorizer}: its functions fill in a SubjectAccessReview, which the host then answers. */
final class AuthorizerFunctions {
  private static final String AUTHORIZER = KubernetesLibrary.AUTHORIZER;
  private static final String RESOURCE_CHECK = KubernetesLibrary.RESOURCE_CHECK;
  private static final String PATH_CHECK = "kubernetes.authorization.PathCheck";
  private static final String GROUP_CHECK = "kubernetes.authorization.GroupCheck";
  private static final String DECISION = "kubernetes.authorization.Decision";
  private static final String RESOURCE = "resourceAttributes";
  private static final String NON_RESOURCE = "nonResourceAttributes";

  // Kubernetes' own cost, which allows only a few checks in one expression.
  private static final int CHECK_COST = 350_000;

  private AuthorizerFunctions() {}

  /** The {@code spec} of a review so far. */
  private record Review(String typeName, JsonNode spec) implements OpaqueValue {
    Review with(String type, String value, String... path) {
      return new Review(type, Json.with(spec, List.of(path), TextNode.valueOf(value)));
    }
  }

  private record Verdict(boolean allowed, String reason, String error) implements OpaqueValue {
    @Override
    public String typeName() {
      return DECISION;
    }
  }

  static OpaqueValue of(JsonNode userInfo) {
    return user(userInfo);
  }

  private static Review user(JsonNode userInfo) {
    ObjectNode spec = Json.object().put("user", Json.text(userInfo, "username"));
    for (String field : List.of("groups", "uid", "extra")) {
      if (userInfo.hasNonNull(field)) {
        spec.set(field, userInfo.get(field));
      }
    }
    return new Review(AUTHORIZER, spec);
  }

  static OpaqueValue ofRequest(JsonNode request) {
    JsonNode resource = request.path("resource");
    return user(request.path("userInfo"))
        .with(RESOURCE_CHECK, Json.text(resource, "group"), RESOURCE, "group")
        .with(RESOURCE_CHECK, Json.text(resource, "resource"), RESOURCE, "resource")
        .with(RESOURCE_CHECK, Json.text(request, "subResource"), RESOURCE, "subresource")
        .with(RESOURCE_CHECK, Json.text(request, "namespace"), RESOURCE, "namespace")
        .with(RESOURCE_CHECK, Json.text(request, "name"), RESOURCE, "name");
  }

  static void declare(String name, Overloads overloads) {
    switch (name) {
      case "serviceAccount" ->
          overloads.method(
              AUTHORIZER + ", string, string -> " + AUTHORIZER,
              call -> serviceAccount(call.string(1), call.string(2)));
      case "path" -> required(overloads, AUTHORIZER, PATH_CHECK, NON_RESOURCE, name);
      case "resource" -> required(overloads, GROUP_CHECK, RESOURCE_CHECK, RESOURCE, name);
      case "group" -> step(overloads, AUTHORIZER, GROUP_CHECK, RESOURCE, name);
      case "subresource", "namespace", "name" ->
          step(overloads, RESOURCE_CHECK, RESOURCE_CHECK, RESOURCE, name);
      case "fieldSelector", "labelSelector" ->
          step(overloads, RESOURCE_CHECK, RESOURCE_CHECK, RESOURCE, name, "rawSelector");
      case "check" ->
          overloads.methods(
              List.of(PATH_CHECK, RESOURCE_CHECK),
              "#, string -> " + DECISION,
              AuthorizerFunctions::check);
      case "allowed" ->
          overloads.method(DECISION + " -> bool", call -> call.get(0, Verdict.class).allowed());
      case "reason" ->
          overloads.method(DECISION + " -> string", call -> call.get(0, Verdict.class).reason());
      case "errored" ->
          overloads.method(
              DECISION + " -> bool", call -> !call.get(0, Verdict.class).error().isEmpty());
      case "error" ->
          overloads.method(DECISION + " -> string", call -> call.get(0, Verdict.class).error());
      default -> {}
    }
  }

  private static void step(Overloads overloads, String from, String to, String... path) {
    overloads.method(
        from + ", string -> " + to,
        call -> call.get(0, Review.class).with(to, call.string(1), path));
  }

  private static void required(
      Overloads overloads, String from, String to, String attributes, String field) {
    overloads.method(
        from + ", string -> " + to,
        call -> {
          if (call.string(1).isBlank()) {
            throw new CelException(field + " must not be empty");
          }
          return call.get(0, Review.class).with(to, call.string(1), attributes, field);
        });
  }

  private static Review serviceAccount(String namespace, String name) {
    if (!Formats.dns1123Subdomain(name).isEmpty()) {
      throw new CelException("Invalid service account name");
    }
    if (!Formats.dns1123Label(namespace).isEmpty()) {
      throw new CelException("Invalid service account namespace");
    }
    ObjectNode spec = Json.object().put("user", "system:serviceaccount:" + namespace + ":" + name);
    spec.set(
        "groups",
        Json.array(List.of("system:serviceaccounts", "system:serviceaccounts:" + namespace)));
    return new Review(AUTHORIZER, spec);
  }

  private static Verdict check(Call call) {
    Review review = call.get(0, Review.class);
    call.budget().spend(CHECK_COST);
    Review complete =
        review.typeName().equals(PATH_CHECK)
            ? review.with(PATH_CHECK, call.string(1), NON_RESOURCE, "verb")
            : review
                .with(RESOURCE_CHECK, call.string(1), RESOURCE, "verb")
                .with(RESOURCE_CHECK, "*", RESOURCE, "version");
    Lookup<JsonNode> answer = call.host().authorize(complete.spec());
    return answer
        .value()
        .map(
            status ->
                new Verdict(
                    status.path("allowed").booleanValue(),
                    Json.text(status, "reason"),
                    Json.text(status, "evaluationError")))
        .orElseGet(() -> new Verdict(false, "", answer.failure().orElse("")));
  }
}
