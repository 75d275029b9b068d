package dev.pratique.image.tuf;

import static java.util.Objects.requireNonNull;

import dev.sigstore.json.JsonParseException;
import dev.sigstore.tuf.MetaStore;
import dev.sigstore.tuf.TargetStore;
import dev.sigstore.tuf.model.SignedTufMeta;
import dev.sigstore.tuf.model.TufMeta;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What the TUF client has accepted during one refresh. Not thread-safe. */
final class MemoryStore implements MetaStore, TargetStore {
  private static final String ROOT = "root";

  private final Map<String, SignedTufMeta<? extends TufMeta>> roles = new HashMap<>();
  private final Map<String, byte[]> targets = new HashMap<>();
  private final Set<Integer> rootVersions = new TreeSet<>();

  /** Returns when the first of the roles expires. */
  Instant expiry() throws JsonParseException {
    List<Instant> times = new ArrayList<>();
    for (SignedTufMeta<? extends TufMeta> role : roles.values()) {
      times.add(role.getSignedMeta().getExpiresAsDate().toInstant());
    }
    return Collections.min(times);
  }

  Set<Integer> rootVersions() {
    return rootVersions;
  }

  void keepOnlyRoot() {
    roles.keySet().retainAll(Set.of(ROOT));
  }

  @Override
  public String getIdentifier() {
    return "memory";
  }

  @Override
  public <T extends SignedTufMeta<? extends TufMeta>> Optional<T> readMeta(
      String role, Class<T> type) {
    return Optional.ofNullable(roles.get(role)).map(type::cast);
  }

  @Override
  public void writeMeta(String role, SignedTufMeta<? extends TufMeta> metadata) throws IOException {
    roles.put(role, metadata);
    if (role.equals(ROOT)) {
      try {
        rootVersions.add(metadata.getSignedMeta().getVersion());
      } catch (JsonParseException e) {
        throw new IOException("its root is malformed", e);
      }
    }
  }

  @Override
  public void clearMeta(String role) {
    roles.remove(role);
  }

  @Override
  public void writeTarget(String name, byte[] content) {
    targets.put(name, content);
  }

  @Override
  public byte[] readTarget(String name) {
    return requireNonNull(targets.get(name));
  }

  @Override
  public InputStream getTargetInputSteam(String name) {
    return new ByteArrayInputStream(readTarget(name));
  }

  @Override
  public boolean hasTarget(String name) {
    return targets.containsKey(name);
  }
}
