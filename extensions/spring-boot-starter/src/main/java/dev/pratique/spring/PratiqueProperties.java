package dev.pratique.spring;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code pratique}.
 *
 * @param policies Where the policies are: "classpath:FOLDER", the path of a folder, or "cluster".
 * @param startupTimeout How long the application waits for its policies before it fails to start.
 * @param namespace Namespace that the application runs in, which registered webhooks leave out. By
 *     default that of its Pod, or else "pratique".
 * @param excludedNamespaces Further namespaces that registered webhooks leave out.
 * @param exceptionNamespaces Namespaces whose PolicyExceptions reach the whole cluster, or "*" for
 *     all. Any other exception from the cluster reaches only its own namespace.
 * @param allowedUrls URL prefixes that policies may call.
 * @param webhook How requests are served.
 * @param cluster How the cluster is reached.
 * @param registration Where the API server finds the application.
 */
@ConfigurationProperties("pratique")
record PratiqueProperties(
    String policies,
    @DefaultValue("60s") Duration startupTimeout,
    @Nullable String namespace,
    @DefaultValue List<String> excludedNamespaces,
    @DefaultValue List<String> exceptionNamespaces,
    @DefaultValue List<String> allowedUrls,
    @DefaultValue Webhook webhook,
    @DefaultValue Cluster cluster,
    @DefaultValue Registration registration) {

  static final String CLUSTER = "cluster";

  /**
   * The properties under {@code pratique.webhook}.
   *
   * @param enabled Whether to serve admission requests.
   * @param path Path below which the webhook's paths are served, such as "/admission".
   * @param maxConcurrentRequests How many requests are evaluated at once. Further ones are refused.
   * @param maxBodySize Largest request.
   */
  record Webhook(
      @DefaultValue("true") boolean enabled,
      @DefaultValue("") String path,
      @DefaultValue("128") int maxConcurrentRequests,
      @DefaultValue("8MB") DataSize maxBodySize) {
    Webhook {
      if (!path.isEmpty() && (!path.startsWith("/") || path.endsWith("/"))) {
        throw new IllegalArgumentException(
            "pratique.webhook.path has to start with `/` and not end with one, but is " + path);
      }
    }
  }

  /**
   * The properties under {@code pratique.cluster}.
   *
   * @param enabled Whether policies from a folder or the class path may read from the cluster. It
   *     is implied by policies from the cluster and by a registration.
   * @param kubeconfig Kubeconfig file. By default a KubernetesClient bean is used, or else the
   *     Pod's service account or the user's kubeconfig.
   * @param configMap Name of a ConfigMap in Kyverno's format, in the application's namespace, whose
   *     filters and default registry are followed.
   */
  record Cluster(
      @DefaultValue("false") boolean enabled,
      @Nullable Path kubeconfig,
      @Nullable String configMap) {}

  /**
   * The properties under {@code pratique.registration}.
   *
   * @param service Service in front of the application, in its namespace.
   * @param port Port of that Service.
   * @param url HTTPS URL of the application, which takes the place of the Service.
   * @param caBundle PEM file with the certificates that the API server is to trust.
   * @param name Name of the webhook configurations and of the leader's Lease.
   */
  record Registration(
      @Nullable String service,
      @DefaultValue("443") int port,
      @Nullable URI url,
      @Nullable Path caBundle,
      @DefaultValue("pratique") String name) {
    boolean isWanted() {
      return service != null || url != null;
    }
  }

  boolean usesCluster() {
    return policies.equals(CLUSTER)
        || cluster.enabled()
        || cluster.kubeconfig() != null
        || cluster.configMap() != null
        || registration.isWanted();
  }
}
