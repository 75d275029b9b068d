package dev.pratique.offline.internal.file;

import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Resources in which one pass finds all the kinds that are needed before any is checked. */
public final class ReadAhead implements Chunks.Source {
  static final Set<String> KINDS =
      Set.of("Namespace", "CustomResourceDefinition", "GlobalContextEntry");

  private final Chunks.Source source;
  private List<Manifest> found = List.of();
  private @Nullable Limits foundWithin;

  public ReadAhead(Chunks.Source source) {
    this.source = source;
  }

  @Override
  public void cut(Limits limits, Consumer<Chunks.Chunk> chunks) {
    source.cut(limits, chunks);
  }

  synchronized List<Manifest> ofKinds(Limits limits, Set<String> kinds) {
    if (!limits.equals(foundWithin)) {
      found = Chunks.search(source, limits, KINDS);
      foundWithin = limits;
    }
    return found.stream().filter(it -> kinds.contains(Json.text(it.tree(), "kind"))).toList();
  }
}
