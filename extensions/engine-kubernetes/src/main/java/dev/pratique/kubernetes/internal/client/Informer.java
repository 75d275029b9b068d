package dev.pratique.kubernetes.internal.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import dev.pratique.spi.ApiResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fabric8 informer that hands on JSON trees, keeps only names and versions, and never gives up.
 *
 * <p>The listener is called from the informer's store instead of an event handler. Handlers sit
 * behind an unbounded queue, so a large list would pile up in memory, and "synced" would not mean
 * that the listener has seen everything.
 */
public final class Informer implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Informer.class.getName());

  /** Receives one event at a time. */
  public interface Listener {
    void changed(JsonNode resource);

    default void deleted(Ref ref) {}

    /** Is called once, after all that was stored at the start has been passed on. */
    default void synced(ApiResource kind) {}
  }

  /** What to watch. An empty text does not narrow it. */
  public record Selection(ApiResource kind, String namespace, String name, String labels) {
    public static Selection all(ApiResource kind) {
      return new Selection(kind, "", "", "");
    }
  }

  private final ApiResource kind;
  private final Listener listener;
  private final Map<String, GenericKubernetesResource> stubs = new ConcurrentHashMap<>();
  private final SharedIndexInformer<GenericKubernetesResource> informer;
  private volatile boolean synced;
  private volatile boolean forbidden;
  private volatile String lastProblem = "";

  private Informer(KubernetesClient client, Selection selection, Listener listener) {
    this.kind = selection.kind();
    this.listener = listener;
    var all =
        client.genericKubernetesResources(
            new ResourceDefinitionContext.Builder()
                .withGroup(kind.group())
                .withVersion(kind.version())
                .withKind(kind.kind())
                .withPlural(kind.plural())
                .withNamespaced(kind.isNamespaced())
                .build());
    var scoped =
        selection.namespace().isEmpty()
            ? all.inAnyNamespace().withFields(fields(selection))
            : all.inNamespace(selection.namespace()).withFields(fields(selection));
    this.informer =
        (selection.labels().isEmpty() ? scoped : scoped.withLabelSelector(selection.labels()))
            .withLimit((long) Resources.PAGE)
            .runnableInformer(0)
            .removeNamespaceIndex()
            .itemStore(new Relay())
            .exceptionHandler((started, problem) -> keepTrying(problem));
  }

  private static Map<String, String> fields(Selection selection) {
    return selection.name().isEmpty() ? Map.of() : Map.of("metadata.name", selection.name());
  }

  /** Starts to list and watch, without waiting for the server. */
  public static Informer start(Connection connection, Selection selection, Listener listener) {
    Informer informer = new Informer(connection.client(), selection, listener);
    var unused =
        informer
            .informer
            .start()
            .thenRun(
                () -> {
                  informer.synced = true;
                  listener.synced(selection.kind());
                });
    return informer;
  }

  public boolean isSynced() {
    return synced;
  }

  boolean isForbidden() {
    return forbidden;
  }

  boolean contains(Ref ref) {
    return stubs.containsKey(
        ref.namespace().isEmpty() ? ref.name() : ref.namespace() + "/" + ref.name());
  }

  private boolean keepTrying(Throwable problem) {
    Throwable cause = problem.getCause() == null ? problem : problem.getCause();
    String text = String.valueOf(cause).replaceFirst("(?s)Received status:.*", "");
    if (!text.equals(lastProblem)) {
      LOG.log(Level.WARNING, "cannot watch {0}, and will keep trying: {1}", kind, text);
    }
    lastProblem = text;
    forbidden =
        Throwables.getCausalChain(problem).stream()
            .anyMatch(
                it -> it instanceof KubernetesClientException refusal && refusal.getCode() == 403);
    return true;
  }

  @Override
  public void close() {
    informer.close();
  }

  private final class Relay implements ItemStore<GenericKubernetesResource> {
    @Override
    public @Nullable GenericKubernetesResource put(String key, GenericKubernetesResource item) {
      ObjectMeta metadata = item.getMetadata();
      GenericKubernetesResource previous = stubs.put(key, stub(metadata));
      if (previous == null
          || !previous.getMetadata().getResourceVersion().equals(metadata.getResourceVersion())) {
        metadata.setManagedFields(null);
        ObjectNode tree = (ObjectNode) Trees.of(item);
        tree.put("apiVersion", kind.apiVersion()).put("kind", kind.kind());
        tell(key, () -> listener.changed(tree));
      }
      return previous;
    }

    @Override
    public @Nullable GenericKubernetesResource remove(String key) {
      GenericKubernetesResource previous = stubs.remove(key);
      if (previous != null) {
        ObjectMeta metadata = previous.getMetadata();
        String namespace = Objects.requireNonNullElse(metadata.getNamespace(), "");
        Ref ref = new Ref(kind.apiVersion(), kind.kind(), namespace, metadata.getName());
        tell(key, () -> listener.deleted(ref));
      }
      return previous;
    }

    // An exception would end the watch, and one resource would then hold up all others.
    private void tell(String key, Runnable event) {
      try {
        event.run();
      } catch (RuntimeException e) {
        LOG.log(Level.ERROR, "cannot take in " + kind + " " + key, e);
      }
    }

    private GenericKubernetesResource stub(ObjectMeta full) {
      ObjectMeta metadata = new ObjectMeta();
      metadata.setNamespace(full.getNamespace());
      metadata.setName(full.getName());
      metadata.setResourceVersion(full.getResourceVersion());
      GenericKubernetesResource stub = new GenericKubernetesResource();
      stub.setMetadata(metadata);
      return stub;
    }

    @Override
    public String getKey(GenericKubernetesResource item) {
      return Cache.metaNamespaceKeyFunc(item);
    }

    @Override
    public @Nullable GenericKubernetesResource get(String key) {
      return stubs.get(key);
    }

    @Override
    public Stream<String> keySet() {
      return stubs.keySet().stream();
    }

    @Override
    public Stream<GenericKubernetesResource> values() {
      return stubs.values().stream();
    }

    @Override
    public int size() {
      return stubs.size();
    }

    @Override
    public boolean isFullState() {
      return false;
    }
  }
}
