package dev.pratique;

import java.util.List;

/**
 * Policies that change under traffic. Each change compiles only the documents that differ and swaps
 * the set atomically. Thread-safe, and {@link #current} never waits for a compilation.
 */
public interface PolicyStore {
  /** Returns the set in force. Keep it for the length of a request. */
  PolicySet current();

  /**
   * Adds or replaces the documents stored under a key of the caller's choice, such as a file name.
   *
   * <p>If any of them has an error and the key holds a version without errors, that stays in force.
   * Otherwise all that can run is put in force, as {@link Compilation#policies} describes, so that
   * one broken rule does not switch the sound ones off.
   */
  Update put(String key, Manifests documents);

  /**
   * Does as {@link #put}, but each exception excuses only requests in its own namespace. Use it for
   * documents that a tenant may have written.
   */
  @Incubating
  Update putConfined(String key, Manifests documents);

  /** Removes the documents stored under a key, and returns whether there were any. */
  boolean remove(String key);

  /** What became of a {@link #put}. Immutable. */
  interface Update {
    /** Returns whether the new documents have no error, and are in force. */
    boolean applied();

    /** Returns whether they were refused and an earlier version is still in force. */
    boolean keptPrevious();

    /** Returns whether they have errors, and what can run of them is in force. */
    boolean salvaged();

    /** Returns whether {@link #current} is now another set. */
    boolean changed();

    /** Returns the errors and warnings. */
    List<Diagnostic> diagnostics();
  }
}
