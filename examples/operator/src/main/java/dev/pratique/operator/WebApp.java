package dev.pratique.operator;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** The custom resource that {@code deploy/webapps.yaml} defines. */
@Group("example.pratique.dev")
@Version("v1")
public final class WebApp extends CustomResource<WebApp.Spec, WebApp.Status> implements Namespaced {
  private static final long serialVersionUID = 1L;

  /** What to run. */
  public record Spec(String image) {}

  /** Whether the policies allow it, and if not, why. */
  public record Status(boolean allowed, String message) {}
}
