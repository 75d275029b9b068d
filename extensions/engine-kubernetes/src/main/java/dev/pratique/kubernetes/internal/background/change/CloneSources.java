package dev.pratique.kubernetes.internal.background.change;

import dev.pratique.BackgroundSettings;
import dev.pratique.Rule;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.spi.ApiResource;
import java.util.List;
import java.util.stream.Stream;

/** Finds what a rule clones, so that its sources are noticed before they exist. */
final class CloneSources {
  private CloneSources() {}

  /** An empty name stands for any. Sources that depend on variables are known only once cloned. */
  static Stream<Ref> of(Rule rule, Catalog catalog) {
    return rule.background().cloneSources().stream()
        .flatMap(
            source ->
                catalog.resources().stream()
                    .filter(kind -> names(source, kind))
                    .limit(1)
                    .map(
                        kind ->
                            new Ref(
                                kind.apiVersion(),
                                kind.kind(),
                                kind.isNamespaced() ? source.namespace() : "",
                                source.name())));
  }

  private static boolean names(BackgroundSettings.CloneSource source, ApiResource kind) {
    return kind.kind().equals(source.kind())
        && List.of("", kind.version(), kind.apiVersion()).contains(source.apiVersion());
  }
}
