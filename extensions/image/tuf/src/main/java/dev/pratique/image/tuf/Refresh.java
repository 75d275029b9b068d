package dev.pratique.image.tuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sigstore.json.JsonParseException;
import dev.sigstore.tuf.Fetcher;
import dev.sigstore.tuf.MetaFetcher;
import dev.sigstore.tuf.TrustedMetaStore;
import dev.sigstore.tuf.TufException;
import dev.sigstore.tuf.Updater;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One update of a repository by sigstore-java's TUF client. Not thread-safe.
 *
 * <p>What is kept between updates is the files as they were downloaded, and not the client's state.
 * Each update first replays them, starting at the initial root, and only then asks the mirror. So a
 * cache on disk is verified like a mirror, an update that fails half-way changes nothing, and the
 * client still knows the versions below which a mirror would be rolling back.
 */
final class Refresh {
  private static final String TARGET = "trusted_root.json";
  private static final String ROOT_FILE = ".root.json";

  /** Expired files still tell which versions were seen. */
  private static final Clock BEFORE_ANY_EXPIRY = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);

  /** A trusted root, and when the first of the metadata that vouches for it expires. */
  record Result(String trustedRoot, Instant expiry) {}

  private interface Source {
    byte @Nullable [] read(String path, int maxBytes) throws IOException;
  }

  private final String initialRoot;
  private final MemoryStore store = new MemoryStore();
  private final TrustedMetaStore metadata = TrustedMetaStore.newTrustedMetaStore(store);
  private final Map<String, byte[]> verified = new TreeMap<>();

  Refresh(String initialRoot) {
    this.initialRoot = initialRoot;
  }

  /** Returns what earlier files lead to, expired or not. */
  Optional<Result> replay(Map<String, byte[]> files) {
    try {
      return Optional.of(update("the cache", (path, max) -> files.get(path), BEFORE_ANY_EXPIRY));
    } catch (IOException e) {
      // There are none yet, they are damaged, or a new root has retired their keys.
      store.keepOnlyRoot();
      return Optional.empty();
    }
  }

  Result from(Mirror mirror, Clock clock) throws IOException {
    return update(mirror.address(), (path, max) -> mirror.read(served(path), max), clock);
  }

  /** Returns the files for the next {@link #replay}. */
  Map<String, byte[]> verifiedFiles() {
    return verified;
  }

  private Result update(String name, Source source, Clock clock) throws IOException {
    Map<String, byte[]> read = new TreeMap<>();
    Updater updater =
        Updater.builder()
            .setClock(clock)
            .setTrustedRootPath(() -> initialRoot)
            .setTrustedMetaStore(metadata)
            .setTargetStore(store)
            .setMetaFetcher(MetaFetcher.newFetcher(new Recording(name, "", source, read)))
            .setTargetFetcher(new Recording(name, "targets/", source, read))
            .build();
    try {
      updater.updateMeta();
      // The client does not look at the expiry of a timestamp that it has seen before.
      Instant expiry = store.expiry();
      if (!clock.instant().isBefore(expiry)) {
        throw new IOException("its metadata expired at " + expiry);
      }
      updater.downloadTarget(TARGET);
      verified.putAll(read);
      return new Result(new String(store.readTarget(TARGET), UTF_8), expiry);
    } catch (TufException e) {
      throw new IOException(e.getMessage(), e);
    } catch (JsonParseException | RuntimeException e) {
      throw new IOException("its metadata, or the initial root, is malformed", e);
    } finally {
      // A root that was accepted stays, or a mirror could go back to the keys that it retired.
      for (int version : store.rootVersions()) {
        Optional.ofNullable(read.get(version + ROOT_FILE))
            .ifPresent(root -> verified.put(version + ROOT_FILE, root));
      }
    }
  }

  /** The client always asks for the names of a repository with consistent snapshots. */
  private String served(String path) throws IOException {
    try {
      return path.endsWith(ROOT_FILE) || metadata.getRoot().getSignedMeta().getConsistentSnapshot()
          ? path
          : path.replaceFirst("^(targets/)?\\p{XDigit}+\\.", "$1");
    } catch (JsonParseException e) {
      throw new IOException("its root is malformed", e);
    }
  }

  private record Recording(String name, String folder, Source source, Map<String, byte[]> read)
      implements Fetcher {
    @Override
    public String getSource() {
      return name;
    }

    @Override
    public byte @Nullable [] fetchResource(String file, int maxBytes) throws IOException {
      byte[] content = source.read(folder + file, maxBytes);
      if (content != null) {
        read.put(folder + file, content);
      }
      return content;
    }
  }
}
