package dev.pratique.operator;

import dev.pratique.Decision;
import dev.pratique.Request;
import dev.pratique.kubernetes.PolicyWatcher;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Duration;
import java.util.Map;

/**
 * Applies a WebApp's Deployment as the policies mutate it, or says in its status why it may not.
 */
record WebAppReconciler(PolicyWatcher policies) implements Reconciler<WebApp> {
  @Override
  public UpdateControl<WebApp> reconcile(WebApp app, Context<WebApp> context) {
    Decision decision = policies.current().evaluate(Request.create(deploymentFor(app)));
    if (decision.allowed()) {
      context
          .getClient()
          .resource(decision.patchedResourceJson())
          .forceConflicts()
          .serverSideApply();
    }
    app.getMetadata().setManagedFields(null);
    app.setStatus(new WebApp.Status(decision.allowed(), decision.denialMessage().orElse("")));
    // A policy may change while the WebApp does not.
    return UpdateControl.patchStatus(app).rescheduleAfter(Duration.ofMinutes(1));
  }

  private static Deployment deploymentFor(WebApp app) {
    Map<String, String> labels = Map.of("app", app.getMetadata().getName());
    Deployment deployment =
        new DeploymentBuilder()
            .withNewMetadata()
            .withNamespace(app.getMetadata().getNamespace())
            .withName(app.getMetadata().getName())
            .endMetadata()
            .withNewSpec()
            .withNewSelector()
            .withMatchLabels(labels)
            .endSelector()
            .withNewTemplate()
            .withNewMetadata()
            .withLabels(labels)
            .endMetadata()
            .withNewSpec()
            .addNewContainer()
            .withName("app")
            .withImage(app.getSpec().image())
            .endContainer()
            .endSpec()
            .endTemplate()
            .endSpec()
            .build();
    deployment.addOwnerReference(app);
    return deployment;
  }
}
