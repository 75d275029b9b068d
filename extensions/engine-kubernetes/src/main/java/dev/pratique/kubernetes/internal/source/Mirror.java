package dev.pratique.kubernetes.internal.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Informer;
import dev.pratique.kubernetes.internal.client.Ref;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;

/** A copy of some resources that a watch keeps up to date. Thread-safe. */
final class Mirror implements AutoCloseable {
  private final Map<Ref, JsonNode> resources =
      new ConcurrentSkipListMap<>(Comparator.comparing(Ref::namespace).thenComparing(Ref::name));
  private final Informer informer;

  Mirror(Connection connection, Informer.Selection selection) {
    this.informer =
        Informer.start(
            connection,
            selection,
            new Informer.Listener() {
              @Override
              public void changed(JsonNode resource) {
                resources.put(Ref.of(resource), resource);
              }

              @Override
              public void deleted(Ref ref) {
                resources.remove(ref);
              }
            });
  }

  boolean isSynced() {
    return informer.isSynced();
  }

  /** Returns a resource. One that is not here may yet have been stored a moment ago. */
  Optional<JsonNode> get(Ref ref) {
    return isSynced() ? Optional.ofNullable(resources.get(ref)) : Optional.empty();
  }

  Collection<JsonNode> all() {
    return resources.values();
  }

  @Override
  public void close() {
    informer.close();
  }
}
