package dev.pratique.internal.engine;

import dev.pratique.internal.classic.ClassicKinds;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.SchemaCheck;
import dev.pratique.internal.extension.Extension;
import dev.pratique.internal.extension.PolicyKind;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.value.kind.KindCatalog;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The kinds that one engine compiles. An extension is asked for its kinds when a document of its
 * group first appears, so that a run pays only for the modules that it uses. Thread-safe.
 */
final class KindRegistry {
  // Where a module is missing, its kinds still deserve a better answer than "unknown".
  private static final Set<String> GROUPS_OF_ENGINE_CEL =
      Set.of("policies.kyverno.io", "admissionregistration.k8s.io");

  private final Toolchain toolchain;
  private final Extension builtIn = new ClassicKinds();
  private final Map<Extension, List<PolicyKind>> loaded = new HashMap<>();

  KindRegistry(Toolchain toolchain) {
    this.toolchain = toolchain;
  }

  Settings settings() {
    return toolchain.settings();
  }

  Optional<PolicyKind> find(String group, String name) {
    List<Extension> extensions =
        builtIn.groups().contains(group) ? List.of(builtIn) : toolchain.extensions();
    return extensions.stream()
        .filter(extension -> extension.groups().contains(group))
        .flatMap(extension -> kindsOf(extension).stream())
        .filter(kind -> kind.group().equals(group) && kind.name().equals(name))
        .findFirst();
  }

  /** Returns the kind of a document, or reports why it has none. */
  Optional<PolicyKind> kindOf(Field document) {
    String apiVersion = document.get("apiVersion").text();
    String group = KindCatalog.groupOf(apiVersion);
    Field name = document.get("kind");
    Optional<PolicyKind> found =
        find(group, name.text()).filter(kind -> kind.schema().apiVersions().contains(apiVersion));
    if (found.isEmpty()
        && !(GROUPS_OF_ENGINE_CEL.contains(group) && toolchain.cel(name).isEmpty())) {
      List<PolicyKind> all =
          Stream.concat(Stream.of(builtIn), toolchain.extensions().stream())
              .flatMap(extension -> kindsOf(extension).stream())
              .toList();
      SchemaCheck.reportUnknown(
          document,
          all.stream().map(PolicyKind::name).distinct().toList(),
          all.stream()
              .filter(kind -> kind.name().equals(name.text()))
              .flatMap(kind -> kind.schema().apiVersions().stream())
              .toList());
    }
    return found;
  }

  private synchronized List<PolicyKind> kindsOf(Extension extension) {
    return loaded.computeIfAbsent(extension, unused -> extension.kinds(toolchain));
  }
}
