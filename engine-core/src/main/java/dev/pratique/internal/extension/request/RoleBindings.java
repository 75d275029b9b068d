package dev.pratique.internal.extension.request;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.User;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.RoleSource;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Finds the roles that RoleBindings and ClusterRoleBindings give a user. */
public final class RoleBindings implements RoleSource {
  private final Function<Deadline, Lookup<List<JsonNode>>> bindings;

  /** Takes a source of all bindings of both kinds. */
  public RoleBindings(Function<Deadline, Lookup<List<JsonNode>>> bindings) {
    this.bindings = bindings;
  }

  @Override
  public Lookup<User> withRoles(User user, Deadline deadline) {
    return withRolesIn("", user, deadline);
  }

  @Override
  public Lookup<User> withRolesIn(String namespace, User user, Deadline deadline) {
    return bindings.apply(deadline).map(all -> withRoles(user, namespace, all));
  }

  private static User withRoles(User user, String namespace, List<JsonNode> bindings) {
    Set<String> roles = new TreeSet<>(user.roles());
    Set<String> clusterRoles = new TreeSet<>(user.clusterRoles());
    for (JsonNode binding : bindings) {
      String home = Json.text(binding.path("metadata"), "namespace");
      JsonNode role = binding.path("roleRef");
      if (!binds(binding, home, user)) {
        continue;
      }
      if (!Json.text(role, "kind").equals("ClusterRole")) {
        // The name says where it holds, so a policy that lists it means that namespace.
        roles.add(home + ":" + Json.text(role, "name"));
      } else if (home.equals(namespace)
          || Json.text(binding, "kind").equals("ClusterRoleBinding")) {
        clusterRoles.add(Json.text(role, "name"));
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
