package dev.pratique.image.internal.service;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.image.internal.manifests.ManifestsRule;
import dev.pratique.image.internal.rule.VerifyImagesRule;
import dev.pratique.image.internal.verify.ImageVerifier;
import dev.pratique.image.internal.verify.Requester;
import dev.pratique.image.internal.verify.SettingValues;
import dev.pratique.internal.classic.image.ImageRule;
import dev.pratique.internal.classic.image.ImageSupport;
import dev.pratique.internal.classic.model.RuleSpec;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.extension.image.GivenImages;
import dev.pratique.internal.extension.image.ImageSession;
import java.time.Instant;
import java.util.Map;
import java.util.function.BiFunction;

/** The image module of one engine. Thread-safe. */
final class ImageModule implements ImageSupport {
  private final Toolchain toolchain;
  private final ImageVerifier inspector;
  private final Map<String, JsonNode> givenData;

  ImageModule(Toolchain toolchain) {
    this.toolchain = toolchain;
    Settings settings = toolchain.settings();
    this.givenData =
        settings.extension(GivenImages.class).map(GivenImages::byReference).orElse(Map.of());
    this.inspector =
        new ImageVerifier(
            settings
                .extension(SettingValues.Holder.class)
                .map(SettingValues.Holder::provisions)
                .orElse(SettingValues.DEFAULTS),
            settings);
  }

  @Override
  public ImageRule compileVerifyImages(RuleSpec rule, TemplateCompiler templates) {
    return new VerifyImagesRule(rule, templates, inspector);
  }

  @Override
  public BiFunction<Scope, RuleContext, Outcome> compileManifests(
      RuleSpec rule, TemplateCompiler templates) {
    return new ManifestsRule(rule.source(), templates, inspector)::evaluate;
  }

  @Override
  public BiFunction<Scope, RuleContext, JsonNode> compileRegistryEntry(
      Field imageRegistry, TemplateCompiler templates) {
    return new RegistryEntry(imageRegistry, templates, inspector, givenData)::load;
  }

  @Override
  public ImageSession open(Object policy, JsonNode credentials, Instant now, Deadline deadline) {
    return new PolicySession(
        inspector,
        givenData,
        toolchain.settings().defaultRegistry(),
        policy,
        credentials,
        new Requester(now, deadline));
  }
}
