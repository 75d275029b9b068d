package dev.pratique.image.internal.service;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.image.ImageSettings;
import dev.pratique.image.internal.manifests.ManifestsRule;
import dev.pratique.image.internal.rule.VerifyImagesRule;
import dev.pratique.image.internal.verify.Inspector;
import dev.pratique.image.internal.verify.Occasion;
import dev.pratique.internal.image.GivenImages;
import dev.pratique.internal.image.ImageService;
import dev.pratique.internal.image.ImageSession;
import dev.pratique.internal.rule.ImageSupport;
import dev.pratique.internal.rule.RuleBody;
import dev.pratique.internal.rule.RuleContext;
import dev.pratique.internal.rule.Toolchain;
import dev.pratique.internal.syntax.Field;
import dev.pratique.internal.variable.Scope;
import java.time.Instant;
import java.util.function.BiFunction;

/** The image module of one engine. Thread-safe. */
final class ImageModule implements ImageSupport, ImageService {
  private final Toolchain toolchain;
  private final Inspector inspector;
  private final ImageSettings settings;

  ImageModule(Toolchain toolchain) {
    this.toolchain = toolchain;
    ImageSettings.Builder images =
        toolchain
            .settings()
            .extension(ImageSettings.class)
            .map(ImageSettings::toBuilder)
            .orElseGet(ImageSettings::builder);
    toolchain
        .settings()
        .extension(GivenImages.class)
        .ifPresent(given -> given.byReference().forEach(images::imageData));
    this.settings = images.build();
    this.inspector = new Inspector(settings, toolchain.settings());
  }

  @Override
  public RuleBody compileVerifyImages(Field rule) {
    return new VerifyImagesRule(rule, toolchain.templates(), inspector);
  }

  @Override
  public RuleBody compileManifests(Field rule) {
    return new ManifestsRule(rule, toolchain.templates(), inspector);
  }

  @Override
  public BiFunction<Scope, RuleContext, JsonNode> compileRegistryEntry(Field imageRegistry) {
    return new RegistryEntry(imageRegistry, toolchain.templates(), inspector, settings)::load;
  }

  @Override
  public ImageSession open(Object policy, JsonNode credentials, Instant now, Deadline deadline) {
    return new PolicySession(
        inspector,
        settings,
        toolchain.settings().defaultRegistry(),
        policy,
        credentials,
        new Occasion(now, deadline));
  }
}
