package dev.pratique.internal.classic.rule;

import dev.pratique.internal.classic.image.ImageSupport;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.CelSupport;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.environment.Settings;
import java.util.Optional;

/** What the compilers of the classic dialect share within one engine. Thread-safe. */
public final class ClassicToolchain {
  private final Toolchain shared;
  private final TemplateCompiler templates;

  public ClassicToolchain(Toolchain shared) {
    this.shared = shared;
    this.templates = new TemplateCompiler(shared.settings());
  }

  public TemplateCompiler templates() {
    return templates;
  }

  public Settings settings() {
    return shared.settings();
  }

  /** Returns engine-cel's compiler, or reports at the field that needs it that it is missing. */
  public Optional<CelSupport> cel(Field user) {
    return shared.cel(user);
  }

  /** Returns engine-image's compiler, or reports at the field that needs it that it is missing. */
  public Optional<ImageSupport> images(Field user) {
    return shared.images(user).map(ImageSupport.class::cast);
  }
}
