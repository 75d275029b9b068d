package dev.pratique.spi;

import dev.pratique.PolicyEngine;

/** A group of sources that belong together, such as those of one cluster. */
@FunctionalInterface
public interface DataSources {
  /** Sets each of the sources on the builder. */
  void addTo(PolicyEngine.Builder builder);
}
