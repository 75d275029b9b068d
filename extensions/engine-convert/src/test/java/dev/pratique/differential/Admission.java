package dev.pratique.differential;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Operation;
import dev.pratique.Request;
import dev.pratique.User;
import dev.pratique.internal.value.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How the resources of a batch arrive, and which exceptions they meet.
 *
 * @param user Kyverno's {@code UserInfo} document; empty for none
 */
record Admission(Operation operation, JsonNode user, List<JsonNode> exceptions) {
  static final Admission PLAIN = new Admission(Operation.CREATE, Trees.object(), List.of());

  /** Kyverno's command line has one version of a resource, so its updates change nothing. */
  Request request(JsonNode resource) {
    String text = resource.toString();
    Request request =
        switch (operation) {
          case UPDATE -> Request.update(text, text);
          case DELETE -> Request.delete(text);
          default -> Request.create(text);
        };
    if (!user.isEmpty()) {
      request =
          request.withUser(
              User.named(user.at("/userInfo/username").asText())
                  .withGroups(Json.texts(user.at("/userInfo/groups")))
                  .withRoles(Json.texts(user.path("roles")))
                  .withClusterRoles(Json.texts(user.path("clusterRoles"))));
    }
    return request.withNamespaceLabels(Map.of());
  }

  Admission forOnly(JsonNode policy) {
    return new Admission(
        operation,
        user,
        exceptions.stream()
            .filter(each -> each.findValuesAsText("policyName").contains(Batch.name(policy)))
            .toList());
  }

  /** Writes the files that Kyverno needs, and returns the flags that name them. */
  List<String> writeFlags(Path folder) throws IOException {
    List<String> flags = new ArrayList<>();
    if (operation != Operation.CREATE) {
      Files.writeString(
          folder.resolve("values.yaml"),
          "apiVersion: cli.kyverno.io/v1alpha1\nkind: Values\nglobalValues: {request.operation: %s}\n"
              .formatted(operation));
      flags.add("--values-file=values.yaml");
    }
    if (!user.isEmpty()) {
      Files.writeString(folder.resolve("user.yaml"), user.toString());
      flags.add("--userinfo=user.yaml");
    }
    if (!exceptions.isEmpty()) {
      Files.writeString(folder.resolve("exceptions.yaml"), Batch.yaml(exceptions));
      flags.add("--exception=exceptions.yaml");
    }
    return flags;
  }
}
