package dev.pratique.kubernetes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Incubating;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.client.ResourceNames;
import dev.pratique.kubernetes.internal.webhook.ConfiguredValues;
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.spi.ApiResource;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Kyverno's configuration ConfigMap, followed while it changes. It need not exist.
 *
 * <pre>{@code
 * LiveConfiguration configuration = LiveConfiguration.watch(cluster, "pratique", "kyverno");
 * Exclusions exclusions = Exclusions.forControllerIn("pratique").following(configuration);
 * PolicyEngine engine = PolicyEngine.builder().defaultRegistry(configuration::defaultRegistry).build();
 * }</pre>
 *
 * <p>A value that cannot be read is logged, and the one before it stays in force. Thread-safe.
 */
@Incubating
public final class LiveConfiguration implements Running {
  private static final ApiResource CONFIG_MAPS =
      ApiResource.namespaced("v1", "ConfigMap", "configmaps");

  private final CountDownLatch loaded = new CountDownLatch(1);
  private final AtomicReference<ConfiguredValues> values =
      new AtomicReference<>(ConfiguredValues.NONE);
  private final Informer informer;

  private LiveConfiguration(Cluster cluster, String namespace, String name) {
    Informer.Selection selection = new Informer.Selection(CONFIG_MAPS, namespace, name, "");
    this.informer = Informer.start(cluster.connection(), selection, new Changes());
  }

  /**
   * Starts to watch a ConfigMap, without waiting for the API server.
   *
   * @throws IllegalArgumentException if no ConfigMap can have that namespace or name
   */
  public static LiveConfiguration watch(Cluster cluster, String namespace, String name) {
    ResourceNames.requireDnsLabel("namespace", namespace);
    return new LiveConfiguration(
        cluster, namespace, ResourceNames.requireDnsName("ConfigMap", name));
  }

  /** Returns whether the ConfigMap has been read, or is known not to exist. */
  public boolean isLoaded() {
    return loaded.getCount() == 0;
  }

  /** Waits until {@link #isLoaded}, and returns whether it was in time. */
  public boolean awaitLoaded(Duration timeout) {
    return Threads.await(loaded, timeout);
  }

  /** Returns the registry of images that name none; {@code docker.io} unless another is set. */
  public String defaultRegistry() {
    return values().defaultRegistry().orElse("docker.io");
  }

  ConfiguredValues values() {
    return requireNonNull(values.get());
  }

  /** Stops watching. The last values stay. */
  @Override
  public void close() {
    informer.close();
  }

  private final class Changes implements Informer.Listener {
    @Override
    public void changed(JsonNode configMap) {
      values.set(values().updatedBy(configMap));
    }

    @Override
    public void deleted(Ref ref) {
      values.set(ConfiguredValues.NONE);
    }

    @Override
    public void synced(ApiResource kind) {
      loaded.countDown();
    }
  }
}
