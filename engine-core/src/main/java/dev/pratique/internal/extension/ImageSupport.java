package dev.pratique.internal.extension;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.document.Field;
import java.util.function.BiFunction;

/** What engine-image offers. Each method reports through its field. Thread-safe. */
public interface ImageSupport {
  /**
   * Compiles a rule with {@code verifyImages}; the body runs in the mutating and in the validating
   * call.
   */
  RuleBody compileVerifyImages(Field rule);

  /** Compiles a rule with {@code validate.manifests}. */
  RuleBody compileManifests(Field rule);

  /**
   * Compiles the {@code imageRegistry} of a context entry, with its {@code jmesPath}, to its
   * loader.
   */
  BiFunction<Scope, RuleContext, JsonNode> compileRegistryEntry(Field imageRegistry);
}
