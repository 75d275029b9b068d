package dev.pratique.internal.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Compilation;
import dev.pratique.Diagnostic;
import dev.pratique.InvalidInputException;
import dev.pratique.Linter;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Position;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.ResourceSchemas;
import dev.pratique.internal.evaluation.CompiledSet;
import dev.pratique.internal.value.kind.KindCatalog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one implementation of {@link Linter}. */
record SchemaLinter(KindRegistry kinds, ResourceSchemas schemas) implements Linter {
  static SchemaLinter of(KindRegistry kinds, List<Manifests> definitions) {
    List<JsonNode> trees = new ArrayList<>();
    List<Diagnostic> problems = new ArrayList<>();
    for (Manifests source : definitions) {
      source
          .filter(SchemaLinter::isDefinition)
          .read(kinds.settings().limits(), each -> trees.add(each.tree()), problems::add);
    }
    if (problems.stream().anyMatch(Diagnostic::isError)) {
      throw new InvalidInputException(problems);
    }
    return new SchemaLinter(kinds, ResourceSchemas.of(kinds.settings().kinds()).with(trees));
  }

  private static boolean isDefinition(Manifest document) {
    return !KindCatalog.definedBy(document.tree()).isEmpty();
  }

  @Override
  public Compilation compile(Manifests... sources) {
    List<JsonNode> definitions = new ArrayList<>();
    Predicate<Manifest> keepsDefinitionsApart =
        document -> !(isDefinition(document) && definitions.add(document.tree()));
    Batch batch =
        Batch.compile(
            Stream.of(sources).map(source -> source.filter(keepsDefinitionsApart)).toList(),
            kinds,
            List.of());
    ResourceSchemas known = schemas.with(definitions);
    Set<Diagnostic> ofNoDocument = new LinkedHashSet<>(batch.diagnostics());
    List<Diagnostic> all = new ArrayList<>();
    for (CompiledDocument document : batch.documents()) {
      document.diagnostics().forEach(ofNoDocument::remove);
      lint(document, known).forEach(it -> all.add(QuotedDiagnostic.of(it, document.manifest())));
    }
    all.addAll(ofNoDocument);
    all.sort(Batch.BY_POSITION);
    return new Compiled(new CompiledSet(batch::units, kinds.settings()), List.copyOf(all));
  }

  private Collection<Diagnostic> lint(CompiledDocument document, ResourceSchemas known) {
    if (document.diagnostics().stream().anyMatch(Diagnostic::isError)) {
      return document.diagnostics();
    }
    Set<Diagnostic> found = new LinkedHashSet<>();
    Field root = Field.of(document.manifest(), found::add).advisory();
    kinds.kindOf(root).ifPresent(kind -> kind.lint(root, known));
    // Where both doubt a kind, the one that knows the schemas has the better suggestion.
    Set<Position> unknownKinds =
        found.stream()
            .filter(it -> it.code().equals(Code.UNKNOWN_KIND.id()))
            .map(Diagnostic::position)
            .collect(Collectors.toSet());
    document.diagnostics().stream()
        .filter(it -> !unknownKinds.contains(it.position()))
        .forEach(found::add);
    return found;
  }

  @Override
  public List<Diagnostic> checkResource(Manifest resource) {
    List<Diagnostic> found = new ArrayList<>();
    Field root = Field.of(resource, found::add);
    schemas.check(root, root.get("apiVersion").text(), root.get("kind").text(), found::add);
    return found.stream().map(problem -> QuotedDiagnostic.ofResource(problem, resource)).toList();
  }
}
