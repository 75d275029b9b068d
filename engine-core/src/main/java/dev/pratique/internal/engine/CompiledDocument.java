package dev.pratique.internal.engine;

import dev.pratique.Diagnostic;
import dev.pratique.Manifest;
import dev.pratique.internal.classic.ClassicPolicyCompiler;
import dev.pratique.internal.classic.cleanup.CleanupPolicy;
import dev.pratique.internal.classic.context.GlobalContextEntry;
import dev.pratique.internal.classic.exception.PolicyException;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.SchemaCheck;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.Unit;
import dev.pratique.internal.value.kind.KindCatalog;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One document and what became of it.
 *
 * @param unit nothing if the document has an error
 */
record CompiledDocument(Manifest manifest, Optional<Unit> unit, List<Diagnostic> diagnostics) {
  static CompiledDocument compile(Manifest manifest, Toolchain toolchain) {
    Set<Diagnostic> found = new LinkedHashSet<>();
    Supplier<Boolean> hasErrors = () -> found.stream().anyMatch(Diagnostic::isError);
    Field document = Field.of(manifest, found::add);
    Optional<Unit> unit = Optional.empty();
    try {
      SchemaCheck.check(document);
      if (found.stream().noneMatch(problem -> problem.code().equals(Code.UNKNOWN_KIND.id()))) {
        unit = compileKind(document, toolchain, hasErrors);
      }
    } catch (StackOverflowError e) {
      document.error(
          Code.LIMIT_EXCEEDED,
          "the document nests too deeply to be compiled (limit: depth)",
          "flatten it");
    } catch (RuntimeException e) {
      // After an error, a compiler may trip over what was already reported.
      if (!hasErrors.get()) {
        document.error(
            Code.UNSUPPORTED,
            "the document could not be compiled: " + e,
            "this is a fault in Pratique; please report it");
      }
    }
    if (unit.isEmpty() && !hasErrors.get()) {
      document
          .get("kind")
          .error(
              Code.UNKNOWN_KIND,
              "`" + document.get("kind").text() + "` is not a kind of policy",
              "keep resources apart from policies");
    }
    return new CompiledDocument(
        manifest, hasErrors.get() ? Optional.empty() : unit, List.copyOf(found));
  }

  private static Optional<Unit> compileKind(
      Field document, Toolchain toolchain, Supplier<Boolean> hasErrors) {
    String group = KindCatalog.groupOf(document.get("apiVersion").text());
    if (group.equals("policies.kyverno.io") || group.equals("admissionregistration.k8s.io")) {
      return toolchain.cel(document.get("kind")).flatMap(cel -> cel.compileDocument(document));
    }
    if (!group.equals("kyverno.io")) {
      return Optional.empty();
    }

    return Optional.ofNullable(
        switch (document.get("kind").text()) {
          case "ClusterPolicy", "Policy" ->
              ClassicPolicyCompiler.compile(document, toolchain, hasErrors);
          case "PolicyException" -> PolicyException.compile(document, toolchain);
          case "ClusterCleanupPolicy", "CleanupPolicy" ->
              CleanupPolicy.compile(document, toolchain);
          case "GlobalContextEntry" -> GlobalContextEntry.compile(document, toolchain);
          default -> null;
        });
  }
}
