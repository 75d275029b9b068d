package dev.pratique;

import java.util.List;

/**
 * Finds mistakes that compiling lets through, by holding policies and resources against the schemas
 * of Kubernetes' own kinds and of the CustomResourceDefinitions that it was given. What it adds are
 * warnings, since a cluster may serve more than it knows of. Thread-safe.
 *
 * <pre>{@code
 * Linter linter = engine.linter(Manifests.of(crds));
 * linter.compile(Manifests.of(policies)).diagnostics().forEach(System.err::println);
 * }</pre>
 */
@Incubating
public interface Linter {
  /**
   * Compiles as {@link PolicyEngine#compile} does, with further warnings, such as for a misspelt
   * field in a pattern. CustomResourceDefinitions among the sources count as given. Each diagnostic
   * has its {@link Diagnostic#sourceLine}.
   */
  Compilation compile(Manifests... sources);

  /**
   * Returns a warning for each field of a resource that its kind lacks, or that has the wrong type.
   * Fields may be left out, and a kind with no known schema gets no warning.
   */
  List<Diagnostic> checkResource(Manifest resource);
}
