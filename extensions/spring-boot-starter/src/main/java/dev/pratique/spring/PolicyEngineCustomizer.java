package dev.pratique.spring;

import dev.pratique.Incubating;
import dev.pratique.PolicyEngine;

/** A bean that has the last word on the engine, such as on its clock or its calls to services. */
@Incubating
@FunctionalInterface
public interface PolicyEngineCustomizer {
  /** Changes the builder, which already has what the properties and the other beans give it. */
  void customize(PolicyEngine.Builder engine);
}
