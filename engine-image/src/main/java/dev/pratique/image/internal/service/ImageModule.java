package dev.pratique.image.internal.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.pratique.image.internal.host.RegistryAccess;
import dev.pratique.image.internal.host.SettingValues;
import dev.pratique.image.internal.manifests.ManifestsRule;
import dev.pratique.image.internal.rule.VerifyImagesRule;
import dev.pratique.image.internal.verify.ImageVerifier;
import dev.pratique.internal.classic.image.ImageRule;
import dev.pratique.internal.classic.image.ImageSupport;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.extension.image.GivenImages;
import dev.pratique.internal.extension.image.ImageSession;
import java.util.Map;
import java.util.function.BiFunction;

/** The image module of one engine. Thread-safe. */
final class ImageModule implements ImageSupport {

  private final ImageVerifier verifier;
  private final Map<String, JsonNode> givenData;

  /** Stands for each rule in the cache, without keeping a replaced policy alive. */
  private final LoadingCache<Object, Object> versions =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(() -> new Object()));

  ImageModule(Toolchain toolchain) {

    Settings settings = toolchain.settings();
    this.givenData =
        settings.extension(GivenImages.class).map(GivenImages::byReference).orElse(Map.of());
    this.verifier =
        new ImageVerifier(
            settings
                .extension(SettingValues.Holder.class)
                .map(SettingValues.Holder::values)
                .orElse(SettingValues.DEFAULTS),
            settings);
  }

  @Override
  public ImageRule compileVerifyImages(RuleSpec rule, TemplateCompiler templates) {
    return new VerifyImagesRule(rule, templates, verifier);
  }

  @Override
  public BiFunction<Scope, RuleContext, Outcome> compileManifests(
      RuleSpec rule, TemplateCompiler templates) {
    return new ManifestsRule(rule, templates, verifier)::evaluate;
  }

  @Override
  public BiFunction<Scope, RuleContext, JsonNode> compileRegistryEntry(
      String name, ContextEntry.ImageRegistry entry, TemplateCompiler templates) {
    return new RegistryEntry(name, entry, templates, verifier, givenData)::load;
  }

  @Override
  public ImageSession open(RuleContext context, JsonNode credentials) {
    return new PolicySession(
        verifier,
        givenData,
        versions.getUnchecked(context.rule()),
        RegistryAccess.of(context.rule().policy().namespace(), credentials),
        context.environment());
  }
}
