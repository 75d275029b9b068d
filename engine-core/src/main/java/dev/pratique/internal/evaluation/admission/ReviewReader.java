package dev.pratique.internal.evaluation.admission;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.EvaluationMode;
import dev.pratique.MalformedReviewException;
import dev.pratique.Operation;
import dev.pratique.User;
import dev.pratique.internal.extension.request.ResourceRequest;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the request of an AdmissionReview. */
public final class ReviewReader {
  private ReviewReader() {}

  /**
   * Throws {@link IllegalArgumentException}, naming the field, if the review is not well-formed.
   */
  public static ResourceRequest request(JsonNode review) {
    JsonNode request = review.path("request");
    require(request.isObject(), "`request` is missing");
    Operation operation = operation(Json.text(request, "operation"));
    require(!Json.text(request.path("kind"), "kind").isEmpty(), "`request.kind` is missing");
    for (String field : List.of("name", "namespace", "subResource")) {
      require(
          Json.isAbsent(request.get(field)) || request.get(field).isTextual(),
          "`request." + field + "` is not a string");
    }
    JsonNode object = operation == Operation.DELETE ? null : resource(request, "object");
    JsonNode oldObject =
        (operation == Operation.DELETE || operation == Operation.UPDATE)
            ? resource(request, "oldObject")
            : null;
    return new ResourceRequest(
        operation,
        object,
        oldObject,
        Optional.empty(),
        request,
        user(request.path("userInfo")),
        null,
        null,
        EvaluationMode.KUBERNETES);
  }

  private static Operation operation(String name) {
    return Arrays.stream(Operation.values())
        .filter(operation -> operation.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "`request.operation` is not CREATE, UPDATE, DELETE or CONNECT"));
  }

  private static JsonNode resource(JsonNode request, String field) {
    require(request.path(field).isObject(), "`request." + field + "` is missing or no object");
    return request.get(field);
  }

  private static Optional<User> user(JsonNode info) {
    if (info.isEmpty()) {
      return Optional.empty();
    }
    User user =
        User.named(Json.text(info, "username"))
            .withUid(Json.text(info, "uid"))
            .withGroups(Json.texts(info.path("groups")));
    for (Map.Entry<String, JsonNode> extra : info.path("extra").properties()) {
      user = user.withExtra(extra.getKey(), Json.texts(extra.getValue()));
    }
    return Optional.of(user);
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem);
    }
  }

  /**
   * Finds the uid without reading what follows it, so that a damaged or cut-off body can still be
   * answered.
   */
  static String uid(byte[] body) throws MalformedReviewException {
    try (JsonParser parser = JsonText.parser(body)) {
      parser.nextToken();
      if (enter(parser, "request")
          && enter(parser, "uid")
          && parser.currentToken() == JsonToken.VALUE_STRING
          && !parser.getText().isEmpty()) {
        return parser.getText();
      }
    } catch (IOException e) {
      throw new MalformedReviewException(
          "the body is not JSON: "
              + (e instanceof JsonProcessingException json
                  ? json.getOriginalMessage()
                  : e.getMessage()));
    }
    throw new MalformedReviewException("the body has no `request.uid`");
  }

  /** Moves from the start of an object to the value of one of its fields. */
  private static boolean enter(JsonParser parser, String field) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      return false;
    }
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (name.equals(field)) {
        return true;
      }
      parser.skipChildren();
    }
    return false;
  }
}
