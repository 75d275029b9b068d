package dev.pratique.internal.extension;

import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** What the compilers of one engine share. Thread-safe. */
public final class Toolchain {
  private final Settings settings;
  private final TemplateCompiler templates;
  private final Map<Class<?>, Optional<?>> services = new HashMap<>();

  public Toolchain(Settings settings) {
    this.settings = settings;
    this.templates = new TemplateCompiler(settings);
  }

  public TemplateCompiler templates() {
    return templates;
  }

  public Settings settings() {
    return settings;
  }

  /**
   * Returns engine-cel's compiler, or reports at the field that needs it that the module is
   * missing.
   */
  public Optional<CelSupport> cel(Field user) {
    return require(CelSupport.class, "engine-cel", user);
  }

  /**
   * Returns engine-image's compiler, or reports at the field that needs it that the module is
   * missing.
   */
  public Optional<ImageSupport> images(Field user) {
    return require(ImageSupport.class, "engine-image", user);
  }

  /**
   * Returns a service of an extension, or reports at the field that needs it which artifact to add.
   */
  public <T> Optional<T> require(Class<T> type, String artifact, Field user) {
    Optional<T> service = find(type);
    if (service.isEmpty()) {
      String feature = user.key().equals("kind") ? user.text() : user.key();
      user.error(
          Code.MISSING_EXTENSION,
          "`" + feature + "` needs a module that is not on the class path",
          "add dev.pratique:" + artifact);
    }
    return service;
  }

  public synchronized <T> Optional<T> find(Class<T> type) {
    Optional<?> known = services.get(type);
    if (known == null) {
      known =
          ServiceLoader.load(Extension.class, Extension.class.getClassLoader()).stream()
              .flatMap(extension -> extension.get().service(type, this).stream())
              .findFirst();
      services.put(type, known);
    }
    return known.map(type::cast);
  }
}
