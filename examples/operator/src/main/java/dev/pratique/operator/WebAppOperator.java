package dev.pratique.operator;

import dev.pratique.PolicyEngine;
import dev.pratique.kubernetes.Cluster;
import dev.pratique.kubernetes.PolicyWatcher;
import io.javaoperatorsdk.operator.Operator;
import java.time.Duration;

/** Runs against the cluster of {@code $KUBECONFIG}, or against that of its own Pod. */
public final class WebAppOperator {
  private WebAppOperator() {}

  public static void main(String[] args) {
    Operator operator = new Operator();
    Cluster cluster = Cluster.open(operator.getKubernetesClient());
    PolicyEngine engine = PolicyEngine.builder().sources(cluster).build();
    PolicyWatcher policies = PolicyWatcher.ofCluster(cluster, engine);
    if (!policies.awaitLoaded(Duration.ofMinutes(1))) {
      throw new IllegalStateException("the cluster's policies cannot be read");
    }
    operator.register(new WebAppReconciler(policies));
    operator.installShutdownHook(Duration.ofSeconds(5));
    operator.start();
  }
}
