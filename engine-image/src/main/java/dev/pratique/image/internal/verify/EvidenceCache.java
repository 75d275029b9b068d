package dev.pratique.image.internal.verify;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.internal.value.json.JsonText;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The evidence for digests that were verified, bounded in size and time. Thread-safe. */
final class EvidenceCache {
  private static final int ENTRY_BYTES = 4096;
  private static final int TREE_BYTES_PER_TEXT_BYTE = 4;
  private static final Duration LONGEST = Duration.ofDays(3650);

  /** A tag is never part of a key, since it may move. */
  record Key(Object inquiry, Repository repository, Digest digest, String trustedRoot) {}

  private record Entry(Evidence evidence, Instant expiry) {}

  private final Cache<Key, Entry> entries;
  private final Duration time;

  EvidenceCache(long bytes, Duration time) {
    this.time = time.compareTo(LONGEST) > 0 ? LONGEST : time;
    // With several segments each would get only its share of the bytes.
    this.entries =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(bytes)
            .weigher((Key key, Entry entry) -> weight(entry.evidence))
            .expireAfterWrite(this.time)
            .build();
  }

  @Nullable Evidence get(Key key, Instant now) {
    Entry entry = entries.getIfPresent(key);
    return entry != null && now.isBefore(entry.expiry) ? entry.evidence : null;
  }

  void put(Key key, Evidence evidence, Instant now) {
    Evidence cached = new Evidence(evidence.digest(), null, evidence.answers(), true);
    entries.put(key, new Entry(cached, now.plus(time)));
  }

  void remove(Key key) {
    entries.invalidate(key);
  }

  private static int weight(Evidence evidence) {
    long text =
        evidence.answers().values().stream()
            .flatMap(answer -> answer.statements().stream())
            .mapToLong(statement -> JsonText.bytes(statement).length)
            .sum();
    return (int) Math.min(Integer.MAX_VALUE, ENTRY_BYTES + text * TREE_BYTES_PER_TEXT_BYTE);
  }
}
