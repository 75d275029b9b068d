package dev.pratique;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Who sends a request. Immutable: each {@code with} method returns a copy. */
public final class User {
  private final String name;
  private final String uid;
  private final List<String> groups;
  private final Map<String, List<String>> extra;
  private final List<String> roles;
  private final List<String> clusterRoles;

  private User(
      String name,
      String uid,
      List<String> groups,
      Map<String, List<String>> extra,
      List<String> roles,
      List<String> clusterRoles) {
    this.name = requireNonNull(name);
    this.uid = requireNonNull(uid);
    this.groups = List.copyOf(groups);
    this.extra = extra;
    this.roles = List.copyOf(roles);
    this.clusterRoles = List.copyOf(clusterRoles);
  }

  /** Returns a user with no groups and no roles. */
  public static User named(String name) {
    return new User(name, "", List.of(), Map.of(), List.of(), List.of());
  }

  /** Returns a service account, with the groups that Kubernetes gives it. */
  public static User serviceAccount(String namespace, String name) {
    return named("system:serviceaccount:" + namespace + ":" + name)
        .withGroups(
            List.of(
                "system:serviceaccounts",
                "system:serviceaccounts:" + namespace,
                "system:authenticated"));
  }

  /** Sets {@link #uid()}. */
  public User withUid(String uid) {
    return new User(name, uid, groups, extra, roles, clusterRoles);
  }

  /** Sets {@link #groups()}. */
  public User withGroups(List<String> groups) {
    return new User(name, uid, groups, extra, roles, clusterRoles);
  }

  /** Sets one key of {@link #extra()}. */
  public User withExtra(String key, List<String> values) {
    Map<String, List<String>> more = new LinkedHashMap<>(extra);
    more.put(key, List.copyOf(values));
    return new User(name, uid, groups, Collections.unmodifiableMap(more), roles, clusterRoles);
  }

  /** Sets {@link #roles()}. */
  public User withRoles(List<String> roles) {
    return new User(name, uid, groups, extra, roles, clusterRoles);
  }

  /** Sets {@link #clusterRoles()}. */
  public User withClusterRoles(List<String> clusterRoles) {
    return new User(name, uid, groups, extra, roles, clusterRoles);
  }

  /** Returns the user name. */
  public String name() {
    return name;
  }

  /** Returns the identifier that the authenticator gave; empty if none. */
  public String uid() {
    return uid;
  }

  /** Returns the groups. */
  public List<String> groups() {
    return groups;
  }

  /** Returns what else the authenticator said. */
  public Map<String, List<String>> extra() {
    return extra;
  }

  /** Returns the Roles bound to the user, as {@code namespace:name}. */
  public List<String> roles() {
    return roles;
  }

  /** Returns the ClusterRoles bound to the user. */
  public List<String> clusterRoles() {
    return clusterRoles;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof User that
        && name.equals(that.name)
        && uid.equals(that.uid)
        && groups.equals(that.groups)
        && extra.equals(that.extra)
        && roles.equals(that.roles)
        && clusterRoles.equals(that.clusterRoles);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, uid, groups, extra, roles, clusterRoles);
  }

  @Override
  public String toString() {
    return name;
  }
}
