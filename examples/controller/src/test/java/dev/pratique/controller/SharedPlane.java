package dev.pratique.controller;

import dev.pratique.testing.Corpus;
import dev.pratique.testing.Programs;
import java.util.List;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives test classes one {@link TestCluster} with Kyverno 1.19's CRDs, as a parameter, and resets
 * it after each class. Namespaces stay, so each class needs names of its own.
 */
final class SharedPlane implements BeforeAllCallback, ParameterResolver, AfterAllCallback {
  private static final String CRDS = "kyverno-1.19/crds";

  /** A class can be skipped from here, while the same from a parameter would be an error. */
  @Override
  public void beforeAll(ExtensionContext context) {
    Corpus.path(CRDS);
    List.of("etcd", "kube-apiserver", "kube-controller-manager", "kubectl").forEach(Programs::find);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == TestCluster.class;
  }

  @Override
  public TestCluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return store(context)
        .getOrComputeIfAbsent(
            TestCluster.class, key -> new TestCluster(Corpus.path(CRDS)), TestCluster.class);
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
