package dev.pratique.internal.classic.image;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.extension.ImageService;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import java.util.function.BiFunction;

/**
 * What engine-image compiles for the classic dialect. Each method reports through its field.
 * Thread-safe.
 */
public interface ImageSupport extends ImageService {
  /** Compiles a rule with {@code verifyImages}. */
  ImageRule compileVerifyImages(RuleSpec rule, TemplateCompiler templates);

  /** Compiles a rule with {@code validate.manifests}. */
  BiFunction<Scope, RuleContext, Outcome> compileManifests(
      RuleSpec rule, TemplateCompiler templates);

  /**
   * Compiles the {@code imageRegistry} of a context entry, with its {@code jmesPath}, to its
   * loader.
   */
  BiFunction<Scope, RuleContext, JsonNode> compileRegistryEntry(
      String name, ContextEntry.ImageRegistry entry, TemplateCompiler templates);
}
