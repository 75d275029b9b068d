package dev.pratique.offline.input;

import com.google.common.io.FileBackedOutputStream;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.offline.internal.file.Chunks;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** A stream that is kept, in memory or past a size in a private file, to be read several times. */
final class SavedStream implements Chunks.Source, AutoCloseable {
  private static final int MOST_IN_MEMORY = 8 << 20;

  private final String name;
  private final FileBackedOutputStream saved = new FileBackedOutputStream(MOST_IN_MEMORY);

  SavedStream(String name, InputStream in) throws IOException {
    this.name = name;
    try {
      in.transferTo(saved);
      saved.close();

    } catch (IOException e) {
      saved.reset();
      throw e;
    }
  }

  @Override
  public void cut(Limits limits, Consumer<Chunks.Chunk> chunks) {
    try (InputStream in = saved.asByteSource().openStream()) {
      Chunks.cut(Manifests.stream(name, in), limits, chunks);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    saved.reset();
  }
}
