package dev.pratique.image.internal.service;

import dev.pratique.internal.extension.Extension;
import dev.pratique.internal.extension.ImageService;
import dev.pratique.internal.extension.Toolchain;
import java.util.Optional;

/** Offers the image rules to the engine, and image verification to other extensions. */
public final class ImageExtension implements Extension {
  @Override
  public Optional<ImageService> images(Toolchain toolchain) {
    return Optional.of(new ImageModule(toolchain));
  }
}
