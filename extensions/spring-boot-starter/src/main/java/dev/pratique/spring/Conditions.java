package dev.pratique.spring;

import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/** The conditions that depend on several properties. */
final class Conditions {
  private Conditions() {}

  static final class UsesCluster implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      boolean usesCluster = properties(context).usesCluster();
      if (usesCluster
          && !ClassUtils.isPresent(
              "io.fabric8.kubernetes.client.impl.KubernetesClientImpl", context.getClassLoader())) {
        throw new IllegalStateException(
            "these `pratique` properties use a cluster: add the dependency dev.pratique:engine-kubernetes, which brings the client");
      }
      return usesCluster;
    }
  }

  static final class Registers implements Condition {
    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
      return properties(context).registration().isWanted();
    }
  }

  private static PratiqueProperties properties(ConditionContext context) {
    return Binder.get(context.getEnvironment()).bindOrCreate("pratique", PratiqueProperties.class);
  }
}
