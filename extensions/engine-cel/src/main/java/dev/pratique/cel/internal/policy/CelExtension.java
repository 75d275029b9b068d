package dev.pratique.cel.internal.policy;

import dev.pratique.internal.extension.CelSupport;
import dev.pratique.internal.extension.Extension;
import dev.pratique.internal.extension.Toolchain;
import java.util.Optional;

/**
 * Is loaded whenever any extension is looked for, so it touches nothing else until CEL is needed.
 */
public final class CelExtension implements Extension {
  @Override
  public <T> Optional<T> service(Class<T> type, Toolchain toolchain) {
    return type == CelSupport.class
        ? Optional.of(type.cast(new CelCompiler(toolchain)))
        : Optional.empty();
  }
}
