package dev.pratique.internal.engine;

import com.fasterxml.jackson.databind.JsonNode;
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
  private static final int DEPTH_OF_A_RULE = 3;

  static CompiledDocument compile(Manifest manifest, KindRegistry kinds) {
    Set<Diagnostic> found = new LinkedHashSet<>();
    Field document = Field.of(manifest, found::add);
    Optional<Unit> unit = Optional.empty();
    try {
      Optional<PolicyKind> kind = kinds.kindOf(document);
      if (kind.isPresent()) {
        checkDepth(document, 0, kinds.settings().limits().depth());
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

  /**
   * A tree that a host gave has been through no reader. The error is put on the rule that has it.
   */
  private static void checkDepth(Field field, int depth, int limit) {
    if (!nestsDeeperThan(limit - depth, field.json())) {
      return;
    }
    if (depth == DEPTH_OF_A_RULE || depth == limit || !field.json().isContainerNode()) {
      field.error(
          Code.LIMIT_EXCEEDED,
          "the document nests deeper than " + limit + " levels (limit: depth)",
          "flatten it");
    } else if (field.json().isArray()) {
      field.elements().forEach(element -> checkDepth(element, depth + 1, limit));
    } else {
      field
          .json()
          .fieldNames()
          .forEachRemaining(key -> checkDepth(field.get(key), depth + 1, limit));
    }
  }

  // Raw text stands for what was too deep to be made a tree at all.
  private static boolean nestsDeeperThan(int levels, JsonNode tree) {
    if (tree.isPojo() || (tree.isContainerNode() && levels == 0)) {
      return true;
    }
    for (JsonNode child : tree) {
      if (nestsDeeperThan(levels - 1, child)) {
        return true;
      }
    }
    return false;
  }

  /** A broken policy fails closed by staying; a broken exception or binding, by going. */
  private static Optional<Unit> salvage(Unit broken, List<Diagnostic> errors) {
    return broken instanceof CompiledPolicy policy
        ? Optional.of(policy.withErrors(errors))
        : Optional.empty();
  }
}
