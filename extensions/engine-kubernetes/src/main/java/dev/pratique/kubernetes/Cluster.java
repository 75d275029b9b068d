package dev.pratique.kubernetes;

import dev.pratique.Deadline;
import dev.pratique.Incubating;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.source.ClusterSources;
import dev.pratique.kubernetes.internal.source.MatchedResources;
import dev.pratique.kubernetes.internal.webhook.CallerKey;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.ApiResource;
import dev.pratique.spi.DataSources;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * A cluster, as the engine's data sources and as the way in for the other parts of this package.
 *
 * <pre>{@code
 * Cluster cluster = Cluster.open(client);
 * PolicyEngine engine = PolicyEngine.builder().sources(cluster).build();
 * }</pre>
 *
 * <p>It serves resources (Secrets too), ConfigMaps, namespaces, API calls, discovery, roles and the
 * authorizer. Namespaces, role bindings and each ConfigMap are watched from their first use. A
 * resource that the client may not read is a failure, never an absence. Thread-safe.
 */
public final class Cluster implements DataSources, Running {
  private static final Duration DISCOVERY_PERIOD = Duration.ofSeconds(2);
  private static final Duration KEY_PERIOD = Duration.ofSeconds(5);

  private final Connection connection;
  private final WorkQueue housekeeping = new WorkQueue("cluster");
  private final ClusterSources sources;

  private final Map<String, CallerKey> callerKeys = new ConcurrentHashMap<>();

  private Cluster(KubernetesClient client) {
    this.connection = Connection.to(client);
    this.sources = new ClusterSources(connection, housekeeping);
  }

  /** Starts to follow the kinds that a cluster serves, without waiting for its API server. */
  public static Cluster open(KubernetesClient client) {
    Cluster cluster = new Cluster(client);
    cluster.housekeeping.add("API discovery", cluster::discover);
    cluster.housekeeping.every("API discovery", DISCOVERY_PERIOD, cluster::discover);
    return cluster;
  }

  private void discover() {
    connection.discovery().refresh(Deadline.after(Duration.ofSeconds(15)));
  }

  @Override
  public void addTo(PolicyEngine.Builder builder) {
    sources.addTo(builder);
  }

  /** Returns the key that is kept in a namespace, and follows it from then on. */
  CallerKey callerKey(String namespace) {
    return callerKeys.computeIfAbsent(
        namespace,
        any -> {
          CallerKey key = new CallerKey(connection.resources(), namespace, Clock.systemUTC());
          housekeeping.add(key, key::refresh);
          housekeeping.every(key, KEY_PERIOD, key::refresh);
          return key;
        });
  }

  /**
   * Returns the stored resources of the kinds that some policies match. They are listed page by
   * page each time they are read, and a kind that cannot be listed is a problem of its own.
   *
   * @param namespace the only namespace to list, or empty for all
   * @param kinds chooses among the kinds
   */
  @Incubating
  public Manifests resourcesFor(
      PolicySet policies, String namespace, Predicate<ApiResource> kinds) {
    return new MatchedResources(connection, policies, namespace, kinds);
  }

  ClusterSources sources() {
    return sources;
  }

  Connection connection() {
    return connection;
  }

  /** Stops the watches. The client stays open. */
  @Override
  public void close() {
    housekeeping.close();
    sources.close();
  }
}
