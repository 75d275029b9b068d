package dev.pratique.controller;

import dev.pratique.testing.Corpus;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives test classes one {@link TestCluster} with Kyverno 1.19's CRDs, as a parameter, and resets
 * it after each class. Namespaces stay, so each class needs names of its own.
 */
final class SharedPlane implements ParameterResolver, AfterAllCallback {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == TestCluster.class;
  }

  @Override
  public TestCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return store(context)
        .getOrComputeIfAbsent(
            TestCluster.class,
            key -> new TestCluster(Corpus.path("kyverno-1.19/crds")),
            TestCluster.class);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    TestCluster cluster = store(context).get(TestCluster.class, TestCluster.class);
    if (cluster != null) {
      cluster.reset();
    }
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getRoot().getStore(ExtensionContext.Namespace.create(SharedPlane.class));
  }
}
