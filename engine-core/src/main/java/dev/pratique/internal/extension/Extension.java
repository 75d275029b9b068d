package dev.pratique.internal.extension;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;

/**
 * How another module plugs in. Extensions are found with {@link ServiceLoader} when a document
 * first needs one, so keep the class itself tiny. Each method is asked once per engine at most.
 */
public interface Extension {
  /** Returns the API groups of its {@link #kinds}, which are asked for only when one is met. */
  default Set<String> groups() {
    return Set.of();
  }

  /** Returns the kinds of documents that it compiles. */
  default List<PolicyKind> kinds(Toolchain toolchain) {
    return List.of();
  }

  /** Returns the compiler of CEL inside the policies of other kinds. */
  default Optional<CelSupport> cel(Toolchain toolchain) {
    return Optional.empty();
  }

  /** Returns registry access and signature verification. */
  default Optional<ImageService> images(Toolchain toolchain) {
    return Optional.empty();
  }
}
