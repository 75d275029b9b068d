package dev.pratique.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.User;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the roles that bindings give a user. */
final class RoleBindings {
  private static final String GROUP = "rbac.authorization.k8s.io";

  private RoleBindings() {}

  static User withRoles(User user, Inventory inventory) {
    Set<String> roles = new TreeSet<>(user.roles());
    Set<String> clusterRoles = new TreeSet<>(user.clusterRoles());
    for (String kind : List.of("RoleBinding", "ClusterRoleBinding")) {
      for (JsonNode binding : inventory.list(GROUP, kind, "")) {
        String namespace = Json.text(binding.path("metadata"), "namespace");
        JsonNode role = binding.path("roleRef");
        if (!binds(binding, namespace, user)) {
          continue;
        }
        if (Json.text(role, "kind").equals("ClusterRole")) {
          clusterRoles.add(Json.text(role, "name"));
        } else {
          roles.add(namespace + ":" + Json.text(role, "name"));
        }
      }
    }
    return user.withRoles(List.copyOf(roles)).withClusterRoles(List.copyOf(clusterRoles));
  }

  private static boolean binds(JsonNode binding, String namespace, User user) {
    for (JsonNode subject : binding.path("subjects")) {
      String name = Json.text(subject, "name");
      String home = Json.text(subject, "namespace");
      boolean isUser =
          switch (Json.text(subject, "kind")) {
            case "User" -> user.name().equals(name);
            case "Group" -> user.groups().contains(name);
            case "ServiceAccount" ->
                user.name()
                    .equals(
                        "system:serviceaccount:"
                            + (home.isEmpty() ? namespace : home)
                            + ":"
                            + name);
            default -> false;
          };
      if (isUser) {
        return true;
      }
    }
    return false;
  }
}
