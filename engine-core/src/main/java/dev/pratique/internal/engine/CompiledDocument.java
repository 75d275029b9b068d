package dev.pratique.internal.engine;

import dev.pratique.Diagnostic;
import dev.pratique.Manifest;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CompiledPolicy;
import dev.pratique.internal.extension.PolicyKind;
import dev.pratique.internal.extension.Unit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One document and what became of it.
 *
 * @param unit nothing if none of it can run
 */
record CompiledDocument(Manifest manifest, Optional<Unit> unit, List<Diagnostic> diagnostics) {
  static CompiledDocument compile(Manifest manifest, KindRegistry kinds) {
    Set<Diagnostic> found = new LinkedHashSet<>();
    Field document = Field.of(manifest, found::add);
    Optional<Unit> unit = Optional.empty();
    try {
      Optional<PolicyKind> kind = kinds.kindOf(document);
      if (kind.isPresent()) {
        kind.get().schema().check(document);
        unit = Optional.of(kind.get().compile(document));
      }
    } catch (StackOverflowError e) {
      document.error(
          Code.LIMIT_EXCEEDED,
          "the document nests too deeply to be compiled (limit: depth)",
          "flatten it");
    } catch (RuntimeException e) {
      // After an error, a compiler may trip over what was already reported.
      if (found.stream().noneMatch(Diagnostic::isError)) {
        document.error(
            Code.UNSUPPORTED,
            "the document could not be compiled: " + e,
            "this is a fault in Pratique; please report it");
      }
    }
    List<Diagnostic> errors = found.stream().filter(Diagnostic::isError).toList();
    return new CompiledDocument(
        manifest,
        errors.isEmpty() ? unit : unit.flatMap(broken -> salvage(broken, errors)),
        List.copyOf(found));
  }

  /** A broken policy fails closed by staying; a broken exception or binding, by going. */
  private static Optional<Unit> salvage(Unit broken, List<Diagnostic> errors) {
    return broken instanceof CompiledPolicy policy
        ? Optional.of(policy.withErrors(errors))
        : Optional.empty();
  }
}
