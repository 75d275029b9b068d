package dev.pratique.offline.check;

import dev.pratique.Compilation;
import dev.pratique.Diagnostic;
import dev.pratique.Incubating;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.internal.value.json.Json;
import dev.pratique.offline.input.PolicyDocuments;
import dev.pratique.offline.internal.text.Descriptions;
import dev.pratique.offline.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;

/**
 * All that is wrong with some policies and exceptions, found without running them. The
 * CustomResourceDefinitions among the documents say which other kinds there are. Immutable.
 */
@Incubating
public final class PolicyLint {
  private final List<Diagnostic> diagnostics = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final int policies;

  private PolicyLint(Manifests documents, Limits limits) {
    List<Manifest> all = new ArrayList<>();
    documents.read(limits, all::add, diagnostics::add);
    Manifests read = (within, each, problems) -> all.forEach(each);
    Manifests definitions = read.filter(PolicyLint::isDefinition);
    Compilation compilation =
        PolicyEngine.builder()
            .limits(limits)
            .sources(Scenario.builder().limits(limits).declarationsAmong(definitions).build())
            .build()
            .linter(definitions)
            .compile(PolicyDocuments.among(read));
    diagnostics.addAll(compilation.diagnostics());
    StaleExceptions.report(all, compilation.policies().policies(), diagnostics::add);
    this.policies = compilation.policies().policies().size();
    if (errors() == 0 && all.stream().noneMatch(PolicyDocuments::isPolicy)) {
      diagnostics.add(PolicyDocuments.noneFound());
    }
    List<String> others =
        all.stream()
            .filter(document -> !PolicyDocuments.isPolicy(document) && !isDefinition(document))
            .map(document -> document.position().file())
            .distinct()
            .toList();
    if (!others.isEmpty()) {
      notes.add("left out documents that are not policies, in " + Descriptions.some(others));
    }
    compilation.policies().policies().stream()
        .flatMap(policy -> policy.deprecation().stream())
        .distinct()
        .forEach(notice -> notes.add(notice + "; `pratique convert` writes the new kinds"));
  }

  /** Examines the documents now. It is an error if none of them is a policy or an exception. */
  public static PolicyLint of(Manifests documents, Limits limits) {
    return new PolicyLint(documents, limits);
  }

  private static boolean isDefinition(Manifest document) {
    return Json.text(document.tree(), "kind").equals("CustomResourceDefinition");
  }

  /** Returns the errors and warnings. */
  public List<Diagnostic> diagnostics() {
    return List.copyOf(diagnostics);
  }

  /** Returns what the author should know but need not mend, such as that a kind is deprecated. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** Returns how many of the diagnostics are errors. */
  public long errors() {
    return diagnostics.stream().filter(Diagnostic::isError).count();
  }

  /** Returns the totals, on one line. */
  @Override
  public String toString() {
    return "policies: "
        + policies
        + ", errors: "
        + errors()
        + ", warnings: "
        + (diagnostics.size() - errors());
  }
}
