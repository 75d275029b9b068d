package dev.pratique.kubernetes.manual;

import dev.pratique.Decision;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.kubernetes.Cluster;
import dev.pratique.kubernetes.PolicyWatcher;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentSpec;
import io.fabric8.kubernetes.client.CustomResource;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;

/** The manual's lines for the Java Operator SDK. They are compiled, not run. */
final class OperatorSample {
  private OperatorSample() {}

  record Refusal(String message) {}

  static final class WebApp extends CustomResource<DeploymentSpec, Refusal> {}

  static void addTo(Operator operator) {
    Cluster cluster = Cluster.open(operator.getKubernetesClient());
    PolicyEngine engine = PolicyEngine.builder().sources(cluster).build();
    operator.register(new WebApps(PolicyWatcher.ofCluster(cluster, engine)));
  }

  record WebApps(PolicyWatcher policies) implements Reconciler<WebApp> {
    @Override
    public UpdateControl<WebApp> reconcile(WebApp app, Context<WebApp> context) {
      Deployment deployment = deploymentFor(app);
      Decision decision = policies.current().evaluate(Request.create(deployment));
      if (!decision.allowed()) {
        app.setStatus(new Refusal(decision.denialMessage().orElseThrow()));
        return UpdateControl.patchStatus(app);
      }
      context.getClient().resource(deployment).serverSideApply();
      return UpdateControl.noUpdate();
    }
  }

  private static Deployment deploymentFor(WebApp app) {
    return new DeploymentBuilder()
        .withNewMetadata()
        .withNamespace(app.getMetadata().getNamespace())
        .withName(app.getMetadata().getName())
        .endMetadata()
        .withSpec(app.getSpec())
        .build();
  }
}
