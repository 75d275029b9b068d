package dev.pratique.kubernetes.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.User;
import dev.pratique.kubernetes.internal.client.Trees;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Works out the roles of a user from RoleBindings and ClusterRoleBindings. */
final class RoleBindings {
  private RoleBindings() {}

  static User withRoles(User user, Stream<JsonNode> bindings) {
    Set<String> roles = new TreeSet<>();
    Set<String> clusterRoles = new TreeSet<>();
    bindings
        .filter(binding -> binds(binding, user))
        .forEach(
            binding -> {
              String name = binding.path("roleRef").path("name").asText();
              if (binding.path("roleRef").path("kind").asText().equals("Role")) {
                roles.add(Trees.metadata(binding, "namespace") + ":" + name);
              } else {
                clusterRoles.add(name);
              }
            });
    return user.withRoles(List.copyOf(roles)).withClusterRoles(List.copyOf(clusterRoles));
  }

  private static boolean binds(JsonNode binding, User user) {
    for (JsonNode subject : binding.path("subjects")) {
      String name = subject.path("name").asText();
      boolean isUser =
          switch (subject.path("kind").asText()) {
            case "User" -> name.equals(user.name());
            case "Group" -> user.groups().contains(name);
            case "ServiceAccount" ->
                user.name()
                    .equals("system:serviceaccount:" + namespace(subject, binding) + ":" + name);
            default -> false;
          };
      if (isUser) {
        return true;
      }
    }
    return false;
  }

  private static String namespace(JsonNode subject, JsonNode binding) {
    String stated = subject.path("namespace").asText("");
    return stated.isEmpty() ? Trees.metadata(binding, "namespace") : stated;
  }
}
