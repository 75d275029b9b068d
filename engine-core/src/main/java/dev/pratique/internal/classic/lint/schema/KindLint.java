package dev.pratique.internal.classic.lint.schema;

import com.google.common.base.Splitter;
import dev.pratique.internal.classic.model.MatchBlock;
import dev.pratique.internal.classic.model.MatchFilter;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.Spelling;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.extension.match.KindSelector;
import dev.pratique.internal.value.kind.KindCatalog;
import dev.pratique.internal.value.wildcard.Wildcard;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Checks the kinds that a policy names, and finds the type of the objects that it will see. */
final class KindLint {
  private static final Map<String, String> SHORT_NAMES =
      Splitter.on(' ')
          .withKeyValueSeparator('=')
          .split(
              "po=Pod deploy=Deployment svc=Service ns=Namespace cm=ConfigMap ds=DaemonSet"
                  + " sts=StatefulSet rs=ReplicaSet cj=CronJob ing=Ingress sa=ServiceAccount"
                  + " pv=PersistentVolume pvc=PersistentVolumeClaim hpa=HorizontalPodAutoscaler"
                  + " pdb=PodDisruptionBudget netpol=NetworkPolicy crd=CustomResourceDefinition");
  private static final List<String> SUBRESOURCES =
      List.of(
          "status scale exec attach portforward proxy log binding eviction ephemeralcontainers resize token finalize approval"
              .split(" ", -1));

  private final ResourceSchemas schemas;

  KindLint(ResourceSchemas schemas) {
    this.schemas = schemas;
  }

  void check(MatchBlock block) {
    for (MatchFilter filter : block.filters()) {
      filter.kinds().items().forEach(kind -> checkSelector(kind, kind.text()));
      filter.names().items().forEach(TextLint::checkWildcard);
      filter.namespaces().items().forEach(TextLint::checkWildcard);
      List<ApiResource> kinds =
          filter.kinds().values().stream().flatMap(kind -> resolve(kind).stream()).toList();
      if (!filter.namespaces().isEmpty()
          && !typeOf(filter.kinds().items()).isUnknown()
          && kinds.stream().noneMatch(it -> it.isNamespaced() || it.kind().equals("Namespace"))
          && !filter.namespaces().values().contains("*")) {
        filter
            .namespaces()
            .source()
            .warning(
                Code.SUSPICIOUS,
                "`" + kinds.get(0).kind() + "` is cluster-scoped, so it is in none of `namespaces`",
                "remove `namespaces`");
      }
    }
  }

  /** Checks the kind of a target or of a generated resource, and returns its type. */
  FieldType check(Field apiVersion, Field kind) {
    String selector = apiVersion.textOr("*") + "/" + kind.text();
    if (selector.contains("{{") || !kind.hasContent()) {
      return FieldType.UNKNOWN;
    }
    checkSelector(kind, selector);
    List<ApiResource> found = resolve(selector);
    if (!found.isEmpty()
        && apiVersion.text().equals("v1")
        && found.stream().noneMatch(it -> it.group().isEmpty())) {
      apiVersion.warning(
          Code.UNKNOWN_KIND,
          "`v1` has no kind `" + kind.text() + "`",
          "try `" + found.get(0).apiVersion() + "`");
    }
    return typeOf(selector);
  }

  /** Returns the type of the objects of these kinds. */
  FieldType typeOf(List<Field> kinds) {
    return FieldType.anyOf(kinds.stream().map(kind -> typeOf(kind.text())).toList());
  }

  private FieldType typeOf(String text) {
    return KindSelector.parse(text)
        .map(selector -> schemas.typeOf(resolve(text), selector.subresource().toString()))
        .orElse(FieldType.UNKNOWN);
  }

  private List<ApiResource> resolve(String text) {
    return KindSelector.parse(text).stream()
        .flatMap(
            selector ->
                schemas.kinds().named(selector.kind().toString()).stream()
                    .filter(kind -> selector.group().matches(kind.group()))
                    .filter(kind -> selector.version().matches(kind.version())))
        .toList();
  }

  private void checkSelector(Field field, String text) {
    KindSelector selector = KindSelector.parse(text).orElse(null);
    if (text.contains(",") || text.contains("|") || text.contains(" ")) {
      field.warning(
          Code.UNKNOWN_KIND, "`" + text + "` is read as one kind", "give each kind its own entry");
    } else if (selector == null) {
      field.warning(
          Code.UNKNOWN_KIND,
          "`" + text + "` has too many parts to be a kind",
          "write `GROUP/VERSION/KIND/SUBRESOURCE`, or a part of that");
    } else if (!resolve(text).isEmpty()) {
      checkSubresource(field, selector.subresource());
    } else {
      likelyMeant(selector)
          .ifPresent(
              meant ->
                  field.warning(
                      Code.UNKNOWN_KIND,
                      "`" + text + "` is not a known kind",
                      "try `" + meant + "`"));
    }
  }

  private static void checkSubresource(Field field, Wildcard subresource) {
    String name = subresource.toString();
    if (subresource.isLiteral() && !name.isEmpty() && !SUBRESOURCES.contains(name)) {
      Spelling.nearest(name, SUBRESOURCES)
          .ifPresent(
              meant ->
                  field.warning(
                      Code.UNKNOWN_KIND,
                      "`" + name + "` is not a known subresource",
                      "try `" + meant + "`"));
    }
  }

  /** Any name may be a custom kind, so only one that is very near to a known kind is doubted. */
  private Optional<String> likelyMeant(KindSelector selector) {
    KindCatalog catalog = schemas.kinds();
    String name = selector.kind().toString();
    // `apps/Deployment` is read as a kind and its subresource.
    List<ApiResource> shifted = catalog.named(selector.subresource().toString());
    if (!shifted.isEmpty() && !name.equals("*") && catalog.named(name).isEmpty()) {
      return Optional.of(fullName(shifted.get(0)));
    }
    String group = selector.group().toString();
    List<ApiResource> candidates =
        catalog.all().stream().filter(kind -> selector.group().matches(kind.group())).toList();
    if (!catalog.named(name).isEmpty()) {
      ApiResource known = catalog.named(name).get(0);
      // Policies do name versions that clusters have stopped serving, to refuse them.
      boolean isRetired =
          !selector.version().isLiteral() || !selector.version().toString().matches("v\\d+");
      boolean isSlip =
          group.equals("core")
              || !candidates.isEmpty()
              || Spelling.isSlipOf(group, known.group())
              || known.group().startsWith(group + ".");
      return isSlip && !isRetired ? Optional.of(fullName(known)) : Optional.empty();
    }
    if (!selector.kind().isLiteral() || candidates.isEmpty()) {
      return Optional.empty();
    }
    return candidates.stream()
        .filter(
            kind -> Spelling.isSlipOf(name, kind.kind()) || name.equalsIgnoreCase(kind.plural()))
        .map(ApiResource::kind)
        .findFirst()
        .or(() -> Optional.ofNullable(SHORT_NAMES.get(name.toLowerCase(Locale.ROOT))));
  }

  private static String fullName(ApiResource kind) {
    return kind.apiVersion() + "/" + kind.kind();
  }
}
