package dev.pratique;

import java.util.Optional;

/**
 * Something wrong with an input; {@code toString()} gives it on one line:
 *
 * <pre>{@code
 * pods.yaml:14:9 error[unknown-field] `patern` is not a field of `validate` (help: try `pattern`)
 * }</pre>
 *
 * <p>Immutable.
 */
public interface Diagnostic {
  /** Returns the stable name of this kind of problem, such as {@code unknown-field}. */
  String code();

  /** Returns true for an error, and false for a warning; see {@link Compilation#policies}. */
  boolean isError();

  /** Returns where the problem is. */
  Position position();

  /** Returns the problem, on one line. Its wording may change. */
  String message();

  /** Returns what to do about it. */
  String help();

  /** Returns the name of the policy, if the problem is in one. */
  Optional<String> policy();

  /** Returns the name of the rule, if the problem is in one. */
  Optional<String> rule();

  /**
   * Returns the line that {@link #position} points into, if a {@link Linter} found it in a text.
   */
  @Incubating
  default Optional<String> sourceLine() {
    return Optional.empty();
  }

  /**
   * Returns nothing unless a cluster with Kyverno refuses the document for this problem, which may
   * be only a warning here. The text has Kyverno's words if scripts look for them, or is empty.
   */
  @Incubating
  default Optional<String> clusterRefusal() {
    return Optional.empty();
  }
}
