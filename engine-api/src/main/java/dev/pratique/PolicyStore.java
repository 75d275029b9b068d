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
   * If any of them has an error nothing changes, and what the key held stays in force.
   */
  Update put(String key, Manifests documents);

  /** Removes the documents stored under a key, and returns whether there were any. */
  boolean remove(String key);

  /** What became of a {@link #put}. Immutable. */
  interface Update {
    /** Returns whether the new documents are in force. */
    boolean applied();

    /** Returns whether they were refused and an earlier version is still in force. */
    boolean keptPrevious();

    /** Returns the errors and warnings. */
    List<Diagnostic> diagnostics();
  }
}
