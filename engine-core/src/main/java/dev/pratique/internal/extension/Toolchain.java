package dev.pratique.internal.extension;

import com.google.common.base.Suppliers;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Settings;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.function.Supplier;

/** The settings and the extensions of one engine, as its compilers see them. Thread-safe. */
public final class Toolchain {
  private final Settings settings;
  private final Supplier<List<Extension>> extensions =
      Suppliers.memoize(
          () ->
              ServiceLoader.load(Extension.class, Extension.class.getClassLoader()).stream()
                  .map(ServiceLoader.Provider::get)
                  .toList());
  private final Supplier<Optional<CelSupport>> cel = first(extension -> extension.cel(this));
  private final Supplier<Optional<ImageService>> images =
      first(extension -> extension.images(this));

  public Toolchain(Settings settings) {
    this.settings = settings;
  }

  private <T> Supplier<Optional<T>> first(Function<Extension, Optional<T>> offer) {
    return Suppliers.memoize(
        () -> extensions().stream().flatMap(each -> offer.apply(each).stream()).findFirst());
  }

  public Settings settings() {
    return settings;
  }

  /** Returns the extensions on the class path. */
  public List<Extension> extensions() {
    return extensions.get();
  }

  /** Returns engine-image's service, if that is on the class path. */
  public Optional<ImageService> images() {
    return images.get();
  }

  /** Returns engine-image's service, or reports at the field that needs it that it is missing. */
  public Optional<ImageService> images(Field user) {
    return required(images(), "engine-image", user);
  }

  /** Returns engine-cel's compiler, or reports at the field that needs it that it is missing. */
  public Optional<CelSupport> cel(Field user) {
    return required(cel.get(), "engine-cel", user);
  }

  private static <T> Optional<T> required(Optional<T> service, String artifact, Field user) {
    if (service.isEmpty()) {
      String feature = user.key().equals("kind") ? user.text() : user.key();
      user.error(
          Code.MISSING_EXTENSION,
          "`" + feature + "` needs a module that is not on the class path",
          "add dev.pratique:" + artifact);
    }
    return service;
  }
}
