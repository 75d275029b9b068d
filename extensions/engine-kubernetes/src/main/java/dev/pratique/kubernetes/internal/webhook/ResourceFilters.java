package dev.pratique.kubernetes.internal.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.Deadline;
import dev.pratique.MalformedReviewException;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.Trees;
import java.time.Duration;

/** Asks a webhook whether its resource filters cover a resource, so that both always agree. */
public final class ResourceFilters {
  private ResourceFilters() {}

  public static boolean cover(AdmissionWebhook webhook, Ref ref, String namespace) {
    int slash = ref.apiVersion().indexOf('/');
    ObjectNode review = Trees.object();
    ObjectNode request =
        review
            .putObject("request")
            .put("uid", "filters")
            .put("operation", "CREATE")
            .put("namespace", namespace)
            .put("name", ref.name());
    request
        .putObject("kind")
        .put("group", ref.apiVersion().substring(0, Math.max(0, slash)))
        .put("version", ref.apiVersion().substring(slash + 1))
        .put("kind", ref.kind());
    request
        .putObject("object")
        .put("apiVersion", ref.apiVersion())
        .put("kind", ref.kind())
        .putObject("metadata")
        .put("namespace", ref.namespace())
        .put("name", ref.name());
    try {
      Deadline deadline = Deadline.after(Duration.ofMinutes(1));
      return webhook.validate(Trees.bytes(review), deadline).decision().isEmpty();
    } catch (MalformedReviewException e) {
      throw new IllegalStateException(e);
    }
  }
}
