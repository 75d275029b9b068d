package dev.pratique;

import dev.pratique.internal.provider.Provider;
import dev.pratique.spi.ApiResource;
import java.util.List;

/**
 * The requests that are admitted without being evaluated. The lists of users, groups and roles take
 * wildcards, and an entry that starts with {@code !} takes back what the others exclude.
 *
 * <p>Immutable: each {@code with} method returns a copy, in which it replaces an earlier value.
 */
@Incubating
public interface RequestExclusions {
  /** Returns exclusions that exclude nothing. */
  static RequestExclusions none() {
    return Provider.get().noExclusions();
  }

  /**
   * Excludes resources by filters in Kyverno's form: {@code [Event,*,*] [*,kube-system,*]}.
   *
   * @throws IllegalArgumentException if the text is not in that form
   */
  RequestExclusions withResourceFilters(String filters);

  /**
   * Excludes resources by filters that yield to a rule whose author named the kind itself. They
   * keep wildcards and the rules generated for Pod controllers away from busy kinds, and never
   * leave a policy that was written for one unenforced.
   *
   * @throws IllegalArgumentException if the text is not in the form of {@link #withResourceFilters}
   */
  RequestExclusions withYieldingFilters(String filters);

  /** Excludes the requests of these users. */
  RequestExclusions withUsers(List<String> names);

  /** Excludes the requests of these groups. */
  RequestExclusions withGroups(List<String> names);

  /** Excludes the requests of users with these Roles, as {@code namespace:name}. */
  RequestExclusions withRoles(List<String> names);

  /** Excludes the requests of users with these ClusterRoles. */
  RequestExclusions withClusterRoles(List<String> names);

  /**
   * Returns whether a filter keeps a rule away from a resource.
   *
   * @param resource the resource's kind
   * @param subresource empty for the resource itself
   * @param namespace empty for a cluster-scoped resource
   */
  boolean filters(
      Rule rule, ApiResource resource, String subresource, String namespace, String name);

  /** Returns whether a filter keeps a resource from the rules that do not name its kind. */
  boolean filters(ApiResource resource, String subresource, String namespace, String name);
}
