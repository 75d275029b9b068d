package dev.pratique.offline.internal.file;

import dev.pratique.Diagnostic;
import dev.pratique.Limits;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.internal.document.input.SplittableManifests;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Cuts documents apart without parsing them, so that they can be parsed on any thread, or never.
 */
public final class Chunks {
  /** One document, or a few items of a long list, not yet parsed. */
  public record Chunk(Manifests documents, int size, Predicate<String> mayContain) {
    public Chunk through(UnaryOperator<Manifests> filter) {
      return new Chunk(filter.apply(documents), size, mayContain);
    }
  }

  /** Documents that this module puts together from other sources. */
  @FunctionalInterface
  public interface Source extends Manifests {
    void cut(Limits limits, Consumer<Chunk> chunks);

    @Override
    default void read(Limits limits, Consumer<Manifest> documents, Consumer<Diagnostic> problems) {
      cut(limits, chunk -> chunk.documents().read(limits, documents, problems));
    }
  }

  private Chunks() {}

  public static void cut(Manifests documents, Limits limits, Consumer<Chunk> chunks) {
    if (documents instanceof Source source) {
      source.cut(limits, chunks);
    } else {
      SplittableManifests.split(
          documents,
          limits,
          part -> chunks.accept(new Chunk(part, part.textSize(), part::mayContain)));
    }
  }

  public static Source joined(List<? extends Manifests> sources) {
    return (limits, chunks) -> sources.forEach(source -> cut(source, limits, chunks));
  }

  public static Source failing(Diagnostic problem) {
    return (limits, chunks) ->
        chunks.accept(
            new Chunk((unused, documents, problems) -> problems.accept(problem), 0, word -> false));
  }

  /**
   * Returns the documents of some kinds, and parses only those whose text names one. Problems are
   * dropped: whoever reads all the documents reports them.
   */
  public static List<Manifest> ofKinds(Manifests documents, Limits limits, Set<String> kinds) {
    return documents instanceof ReadAhead ahead && ReadAhead.KINDS.containsAll(kinds)
        ? ahead.ofKinds(limits, kinds)
        : search(documents, limits, kinds);
  }

  static List<Manifest> search(Manifests documents, Limits limits, Set<String> kinds) {
    List<Manifest> found = new ArrayList<>();
    cut(
        documents,
        limits,
        chunk -> {
          for (String kind : kinds) {
            if (chunk.mayContain().test(kind)) {
              chunk
                  .documents()
                  .filter(document -> kinds.contains(Json.text(document.tree(), "kind")))
                  .read(limits, found::add, problem -> {});
              return;
            }
          }
        });
    return found;
  }
}
