package dev.pratique.internal.extension;

import java.util.Optional;
import java.util.ServiceLoader;

/**
 * How another module plugs in; it is found with {@link ServiceLoader} when a policy first needs
 * one. Keep the class itself tiny, since it is loaded whenever any extension is looked for.
 */
public interface Extension {
  /**
   * Returns this module's implementation of a service interface such as {@link CelSupport}. Asked
   * once per engine and type.
   */
  <T> Optional<T> service(Class<T> type, Toolchain toolchain);
}
