package dev.pratique.spi;

import dev.pratique.Deadline;
import dev.pratique.User;

/**
 * Finds the roles of a user, which an admission request does not carry. It is asked only if a
 * policy needs them.
 */
@FunctionalInterface
public interface RoleSource {
  /**
   * Returns the user with their Roles, as {@code namespace:name}, and the ClusterRoles that they
   * hold in the whole cluster; absent if there are none.
   */
  Lookup<User> withRoles(User user, Deadline deadline);

  /**
   * Returns the user as they stand in the namespace of a request, which is empty for a
   * cluster-scoped resource. This is what the engine asks. Override it to add the ClusterRoles that
   * RoleBindings of that namespace give; those of another namespace must not count.
   */
  default Lookup<User> withRolesIn(String namespace, User user, Deadline deadline) {
    return withRoles(user, deadline);
  }
}
