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
   * Returns the user with the Roles and ClusterRoles of all their bindings; absent if there are
   * none.
   */
  Lookup<User> withRoles(User user, Deadline deadline);
}
