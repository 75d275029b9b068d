package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.extension.environment.Environment;
import org.jspecify.annotations.Nullable;

/**
 * The top level of what an expression searches, read one name at a time so that values can be lazy.
 */
public interface Bindings {
  /** Returns the value of a top-level name, or null if there is no such name. */
  @Nullable JsonNode lookup(String name);

  /**
   * Throws if a name that the expression may not need is broken, as far as that is cheap to tell.
   */
  default void probe(String name) {}

  /** Returns all names as one object, for an expression that uses {@code @} at the top. */
  JsonNode toJson();

  Environment environment();
}
