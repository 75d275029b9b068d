package dev.pratique;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A compiled policy of any kind. Immutable. */
public interface Policy {
  /** Returns the kind, such as {@code ClusterPolicy} or {@code ValidatingPolicy}. */
  String kind();

  /** Returns {@code metadata.name}. */
  String name();

  /**
   * Returns the namespace that the policy is confined to, which is {@code default} if a namespaced
   * kind states none; nothing if it is cluster-wide.
   */
  Optional<String> namespace();

  /**
   * Returns the name as reports give it: {@code namespace/name} if the document states a namespace.
   */
  String qualifiedName();

  /** Returns the document that was compiled. */
  Manifest manifest();

  /** Returns the rules as written, then those generated for Pod controllers. */
  List<Rule> rules();

  /** Returns what an error in a rule does to a request. */
  FailurePolicy failurePolicy();

  /** Returns whether the policy applies to admission requests. */
  boolean appliesAtAdmission();

  /**
   * Returns whether background scans include it: it allows them, and does not depend on the user.
   */
  boolean appliesInBackground();

  /**
   * Returns when a cleanup or deleting policy runs next after an instant; nothing for other kinds.
   */
  Optional<Instant> nextRun(Instant after);
}
