package dev.pratique;

import java.util.List;
import java.util.Set;

/** A rule of a policy. A policy of a CEL kind has one rule, whose name is empty. Immutable. */
public interface Rule {
  /** Returns the policy that holds this rule. */
  Policy policy();

  /** Returns the name, such as {@code check-tag} or {@code autogen-check-tag}. */
  String name();

  /** Returns the rule that this one was generated from for Pod controllers, or this rule itself. */
  Rule origin();

  /** Returns what the rule does. */
  Type type();

  /** Returns where the rule, or its {@link #origin}, was written. */
  Position position();

  /** Returns the requests that the rule can match; selectors and conditions narrow them further. */
  List<Trigger> triggers();

  /** What a rule does. More constants may be added. */
  enum Type {
    /** Changes the requested resource. */
    MUTATE,
    /** Verifies images, and may pin them to their digests. */
    VERIFY_IMAGES,
    /** Checks the requested resource. */
    VALIDATE,
    /** Creates other resources. */
    GENERATE,
    /** Changes other resources. */
    MUTATE_EXISTING,
    /** Deletes resources on a schedule. */
    CLEANUP
  }

  /**
   * A kind of request that a rule looks at. Each name may hold the wildcards {@code *} and {@code
   * ?}. Immutable.
   */
  interface Trigger {
    /** Returns the API group; empty for the core group. */
    String group();

    /** Returns the API version. */
    String version();

    /** Returns the kind, or {@code *} if the policy names a {@link #resource} instead. */
    String kind();

    /**
     * Returns the plural resource name, or {@code *} if the policy names a {@link #kind} instead.
     */
    String resource();

    /** Returns the subresource; empty for the resource itself. */
    String subresource();

    /**
     * Returns the operations that the policy states; empty if it states none and so matches any.
     */
    Set<Operation> operations();

    /** Returns the operations that the policy excludes for this kind whatever the resource. */
    Set<Operation> excludedOperations();
  }

  /**
   * Returns those of the {@link #triggers} that the author wrote, without Pod controllers added.
   */
  @Incubating
  List<Trigger> writtenTriggers();

  /** Returns whether an admission request can set the rule off. */
  @Incubating
  boolean appliesAtAdmission();

  /** Returns whether a background scan reports on the rule. */
  @Incubating
  boolean isScanned();

  /** Returns false if the rule certainly has no result in {@link Phase#AUDIT}. */
  @Incubating
  boolean mayAudit();

  /** Returns false for a rule that fails whatever it matches, such as a bare {@code deny}. */
  @Incubating
  boolean canPass();

  /** Returns what a controller has to know to carry the rule out after admission. */
  @Incubating
  BackgroundSettings background();

  /**
   * Returns where each of the rule's CEL validations is written, in the order in which they run. It
   * is empty for other rules.
   */
  @Incubating
  List<Position> checks();
}
