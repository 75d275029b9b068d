package dev.pratique.internal.evaluation.admission;

import dev.pratique.EvaluationOptions;
import dev.pratique.PolicySet;
import dev.pratique.RequestExclusions;
import dev.pratique.Rule;
import dev.pratique.User;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The one implementation of {@link RequestExclusions}. */
public final class ExclusionLists implements RequestExclusions {
  public static final ExclusionLists NONE =
      new ExclusionLists(
          List.of(),
          List.of(),
          new Senders(NameList.EMPTY, NameList.EMPTY, NameList.EMPTY, NameList.EMPTY));

  // Kyverno's own bookkeeping, which may still be about in a cluster that is moving over.
  private static final Set<String> INTERNAL_KINDS =
      Set.of(
          "UpdateRequest",
          "AdmissionReport",
          "ClusterAdmissionReport",
          "BackgroundScanReport",
          "ClusterBackgroundScanReport");

  private record Senders(NameList users, NameList groups, NameList roles, NameList clusterRoles) {
    boolean cover(Subject subject) {
      // Without a source for them no role excludes anybody, so the request is still evaluated.
      boolean needsRoles = !(roles.isEmpty() && clusterRoles.isEmpty()) && !subject.lacksRoles();
      return (needsRoles ? subject.userWithRoles() : subject.request().user())
          .filter(user -> cover(user, subject.namespace()))
          .isPresent();
    }

    private boolean cover(User user, String namespace) {
      List<String> name = List.of(user.name());
      boolean included =
          users.includes(name)
              || groups.includes(user.groups())
              || user.roles().stream()
                  .anyMatch(it -> roles.forRole(it, namespace).includes(List.of(it)))
              || clusterRoles.includes(user.clusterRoles());
      return !included
          && (users.excludes(name)
              || groups.excludes(user.groups())
              || user.roles().stream()
                  .anyMatch(it -> roles.forRole(it, namespace).excludes(List.of(it)))
              || clusterRoles.excludes(user.clusterRoles()));
    }
  }

  private final List<ResourceFilter> filters;
  private final List<ResourceFilter> yielding;
  private final Senders senders;

  private ExclusionLists(
      List<ResourceFilter> filters, List<ResourceFilter> yielding, Senders senders) {
    this.filters = filters;
    this.yielding = yielding;
    this.senders = senders;
  }

  @Override
  public ExclusionLists withResourceFilters(String text) {
    return new ExclusionLists(ResourceFilter.parseAll(text), yielding, senders);
  }

  @Override
  public ExclusionLists withYieldingFilters(String text) {
    return new ExclusionLists(filters, ResourceFilter.parseAll(text), senders);
  }

  @Override
  public ExclusionLists withUsers(List<String> names) {
    return with(
        new Senders(NameList.of(names), senders.groups, senders.roles, senders.clusterRoles));
  }

  @Override
  public ExclusionLists withGroups(List<String> names) {
    return with(
        new Senders(senders.users, NameList.of(names), senders.roles, senders.clusterRoles));
  }

  @Override
  public ExclusionLists withRoles(List<String> names) {
    return with(
        new Senders(senders.users, senders.groups, NameList.of(names), senders.clusterRoles));
  }

  @Override
  public ExclusionLists withClusterRoles(List<String> names) {
    return with(new Senders(senders.users, senders.groups, senders.roles, NameList.of(names)));
  }

  private ExclusionLists with(Senders others) {
    return new ExclusionLists(filters, yielding, others);
  }

  @Override
  public boolean filters(
      Rule rule, ApiResource resource, String subresource, String namespace, String name) {
    ResourceFilter.Address address = address(resource, subresource, namespace, name);
    return coversForAll(address)
        || (ResourceFilter.anyCovers(yielding, address) && !address.isNamedBy(rule));
  }

  @Override
  public boolean filters(ApiResource resource, String subresource, String namespace, String name) {
    ResourceFilter.Address address = address(resource, subresource, namespace, name);
    return coversForAll(address) || ResourceFilter.anyCovers(yielding, address);
  }

  private static ResourceFilter.Address address(
      ApiResource resource, String subresource, String namespace, String name) {
    return new ResourceFilter.Address(
        resource.group(),
        resource.version(),
        resource.kind(),
        resource.plural(),
        subresource,
        namespace,
        name);
  }

  /** Returns the options with only the rules that may see a request; nothing if there are none. */
  Optional<EvaluationOptions> narrow(EvaluationOptions options, Subject subject, PolicySet set) {
    ResourceFilter.Address address = ResourceFilter.Address.of(subject);
    if (coversForAll(address) || senders.cover(subject)) {
      return Optional.empty();
    }
    if (!ResourceFilter.anyCovers(yielding, address)) {
      return Optional.of(options);
    }
    boolean isNamed =
        set.policies().stream()
            .flatMap(policy -> policy.rules().stream())
            .anyMatch(address::isNamedBy);
    return isNamed
        ? Optional.of(
            options.withRules(rule -> address.isNamedBy(rule) && options.includesRule(rule)))
        : Optional.empty();
  }

  private boolean coversForAll(ResourceFilter.Address address) {
    return (address.group().equals("kyverno.io") && INTERNAL_KINDS.contains(address.kind()))
        || ResourceFilter.anyCovers(filters, address);
  }
}
