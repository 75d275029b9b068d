package dev.pratique.internal.evaluation.admission;

import com.google.common.base.Splitter;
import dev.pratique.Rule;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.extension.request.Subject;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One {@code [kind,namespace,name]} of Kyverno's resource filters. */
record ResourceFilter(KindSelector kind, Wildcard namespace, Wildcard name) {
  /** What a filter is compared with. For a subresource, the kind is that of its parent. */
  record Address(
      String group,
      String version,
      String kind,
      String plural,
      String subresource,
      String namespace,
      String name) {
    static Address of(Subject subject) {
      return new Address(
          subject.group(),
          subject.version(),
          subject.kind(),
          subject.plural(),
          subject.subresource(),
          subject.namespace(),
          subject.request().name());
    }

    /** Returns whether a rule's author named this very kind, and not by a wildcard. */
    boolean isNamedBy(Rule rule) {
      return rule.writtenTriggers().stream()
          .anyMatch(
              trigger ->
                  (trigger.kind().equals(kind) || trigger.resource().equals(plural))
                      && Wildcard.matches(trigger.group(), group)
                      && Wildcard.matches(trigger.subresource(), subresource));
    }
  }

  static List<ResourceFilter> parseAll(String text) {
    List<ResourceFilter> filters = new ArrayList<>();
    for (String entry : Splitter.on(']').trimResults().omitEmptyStrings().split(text)) {
      List<String> parts = Splitter.on(',').trimResults().splitToList(entry.substring(1));
      Optional<KindSelector> kind = KindSelector.parse(parts.get(0));
      if (!entry.startsWith("[")
          || parts.size() != 3
          || kind.isEmpty()
          || !text.strip().endsWith("]")) {
        throw new IllegalArgumentException(
            "`" + entry + "` is not a resource filter; write [kind,namespace,name]");
      }
      filters.add(
          new ResourceFilter(kind.get(), Wildcard.of(parts.get(1)), Wildcard.of(parts.get(2))));
    }
    return List.copyOf(filters);
  }

  static boolean anyCovers(List<ResourceFilter> filters, Address address) {
    for (ResourceFilter filter : filters) {
      if (filter.covers(address)) {
        return true;
      }
    }
    return false;
  }

  private boolean covers(Address address) {
    boolean isNamespace = address.kind.equals("Namespace") && address.group.isEmpty();
    return kind.kind().matches(address.kind)
        && kind.group().matches(address.group)
        && kind.version().matches(address.version)
        && kind.subresource().matches(address.subresource)
        && name.matches(address.name)
        && (namespace.matches(address.namespace)
            || (isNamespace && namespace.matches(address.name)));
  }
}
