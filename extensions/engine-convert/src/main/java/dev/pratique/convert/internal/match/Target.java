package dev.pratique.convert.internal.match;

import dev.pratique.Operation;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.internal.value.kind.PodControllers;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A resource that a rule is about, as {@code matchConstraints} name it.
 *
 * @param kind as the rule spells it, maybe with wildcards
 * @param plurals its name; several if only a CRD could tell which is right
 * @param known the kinds of the cluster that it stands for
 * @param isGenerated whether only autogen made the rule cover it
 */
public record Target(
    String group,
    String version,
    String kind,
    List<String> plurals,
    String subresource,
    List<ApiResource> known,
    boolean isGenerated) {
  private static final Set<String> CONNECTIONS = Set.of("exec", "attach", "portforward", "proxy");

  static Target of(Field written, KindCatalog catalog) {
    KindSelector selector = KindSelector.parse(written.text()).orElseThrow();
    String kind = selector.kind().toString();
    String group = selector.group().toString();
    String version = selector.version().toString();
    if (!kind.equals("*")
        && Stream.of(kind, group, version, selector.subresource().toString())
            .anyMatch(part -> Wildcard.isPattern(part) && !part.equals("*"))) {
      throw UnconvertibleException.at(
          written,
          "`matchConstraints` know no wildcard inside a name",
          "list the kinds that `" + written.text() + "` stands for");
    }
    List<ApiResource> known =
        catalog.named(kind).stream()
            .filter(each -> selector.group().matches(each.group()) && !each.isGuess())
            .toList();
    // The plural of a misspelt kind would match what the rule never did.
    for (ApiResource each : known.isEmpty() ? catalog.all() : List.<ApiResource>of()) {
      if (each.kind().equalsIgnoreCase(kind)
          && !each.kind().equals(kind)
          && selector.group().matches(each.group())) {
        throw UnconvertibleException.at(
            written, "`" + kind + "` matches no resource", "write `" + each.kind() + "`");
      }
    }
    List<String> plurals = known.stream().map(ApiResource::plural).distinct().toList();
    if (plurals.isEmpty()) {
      plurals =
          kind.equals("*")
              ? List.of("*")
              : kind.matches(".*(s|x|um|a|f)")
                  ? catalog.possiblePlurals(group, kind)
                  : List.of(catalog.pluralOf(group, kind));
    }
    boolean isPod = kind.equals("Pod") && !known.isEmpty();
    return new Target(
        isPod ? "" : group,
        isPod ? "v1" : version,
        kind,
        plurals,
        selector.subresource().toString(),
        known,
        false);
  }

  public static Target of(PodControllers.Controller controller, KindCatalog catalog) {
    List<ApiResource> known =
        catalog.byKind(controller.group(), controller.kind()).stream().toList();
    return new Target(
        controller.group(),
        controller.group().isEmpty() ? "v1" : "*",
        controller.kind(),
        List.of(controller.plural()),
        "",
        known,
        true);
  }

  public boolean isPod() {
    return kind.equals("Pod") && group.isEmpty();
  }

  /** Returns the operations that the API server has for it. */
  public Set<Operation> operations() {
    if (CONNECTIONS.contains(subresource)) {
      return Set.of(Operation.CONNECT);
    }
    return subresource.equals("*")
        ? Set.of(Operation.values())
        : Set.of(Operation.CREATE, Operation.UPDATE, Operation.DELETE);
  }

  /**
   * Returns the entries of {@code resources}. A rule for Pods also sees what changes their spec.
   */
  List<String> resources(boolean withPodSubresources) {
    if (isPod() && subresource.isEmpty() && withPodSubresources) {
      return List.of("pods", "pods/ephemeralcontainers", "pods/resize");
    }
    return plurals.stream()
        .map(plural -> subresource.isEmpty() ? plural : plural + "/" + subresource)
        .toList();
  }

  public boolean isNamespaced() {
    return known.isEmpty() ? !kind.equals("*") : known.stream().allMatch(ApiResource::isNamespaced);
  }
}
