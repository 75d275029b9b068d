package dev.pratique.internal.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Diagnostic;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Position;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Documents that were compiled together, and everything that was found wrong with them. */
record Batch(List<CompiledDocument> documents, List<Diagnostic> diagnostics) {
  static final Comparator<Diagnostic> BY_POSITION =
      Comparator.comparing(
          Diagnostic::position,
          Comparator.comparing(Position::file)
              .thenComparingInt(Position::line)
              .thenComparingInt(Position::column));

  /** Compiles the documents, but for those that equal one in an earlier batch. */
  static Batch compile(
      List<Manifests> sources, KindRegistry kinds, List<CompiledDocument> earlier) {
    Map<JsonNode, CompiledDocument> unchanged = new HashMap<>();
    earlier.forEach(document -> unchanged.put(document.manifest().tree(), document));
    List<CompiledDocument> documents = new ArrayList<>();
    List<Diagnostic> diagnostics = new ArrayList<>();
    Map<String, Manifest> names = new HashMap<>();
    for (Manifests source : sources) {
      source.read(
          kinds.settings().limits(),
          manifest -> {
            CompiledDocument known = unchanged.isEmpty() ? null : unchanged.get(manifest.tree());
            CompiledDocument document =
                known != null ? known : CompiledDocument.compile(manifest, kinds);
            documents.add(document);
            diagnostics.addAll(document.diagnostics());
            warnOfTwin(document, names, diagnostics::add);
          },
          diagnostics::add);
    }
    diagnostics.sort(BY_POSITION);
    return new Batch(List.copyOf(documents), List.copyOf(diagnostics));
  }

  private static void warnOfTwin(
      CompiledDocument document, Map<String, Manifest> names, Consumer<Diagnostic> problems) {
    if (document.unit().orElse(null) instanceof CompiledPolicy policy) {
      Manifest twin = names.putIfAbsent(policy.toString(), document.manifest());
      if (twin != null) {
        warnOfTwin(policy, twin, problems);
      }
    }
  }

  static void warnOfTwin(CompiledPolicy policy, Manifest twin, Consumer<Diagnostic> problems) {
    Field.of(policy.manifest(), problems)
        .get("metadata")
        .get("name")
        .warning(
            Code.DUPLICATE_NAME,
            policy.kind()
                + " `"
                + policy.qualifiedName()
                + "` is also defined at "
                + twin.position(),
            "both run here, but a cluster keeps only one; rename or remove the other");
  }

  List<CompiledPolicy> policies() {
    return units().stream()
        .filter(CompiledPolicy.class::isInstance)
        .map(CompiledPolicy.class::cast)
        .toList();
  }

  boolean hasErrors() {
    return diagnostics.stream().anyMatch(Diagnostic::isError);
  }

  List<Unit> units() {
    return documents.stream().flatMap(document -> document.unit().stream()).toList();
  }
}
