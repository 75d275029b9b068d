package dev.pratique.internal.provider;

import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds engine-core, once. */
final class InstalledProvider {
  private static final @Nullable Provider PROVIDER =
      ServiceLoader.load(Provider.class, Provider.class.getClassLoader()).findFirst().orElse(null);

  private InstalledProvider() {}

  static Provider get() {
    if (PROVIDER == null) {
      throw new IllegalStateException(
          "no engine was found: add dev.pratique:engine-core, and keep its META-INF/services when shading");
    }
    return PROVIDER;
  }
}
