package dev.pratique.image.internal.service;

import dev.pratique.internal.extension.Extension;
import dev.pratique.internal.extension.ImageSupport;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.image.ImageService;
import java.util.Optional;

/** Offers the image rules to the engine, and image verification to other extensions. */
public final class ImageExtension implements Extension {
  @Override
  public <T> Optional<T> service(Class<T> type, Toolchain toolchain) {
    if (type == ImageSupport.class) {
      return Optional.of(type.cast(new ImageModule(toolchain)));
    }
    // Both services are one object, so that an engine has one cache.
    return type == ImageService.class
        ? toolchain.find(ImageSupport.class).map(type::cast)
        : Optional.empty();
  }
}
