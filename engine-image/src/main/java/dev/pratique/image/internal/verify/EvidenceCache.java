package dev.pratique.image.internal.verify;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.host.RegistryAccess;
import dev.pratique.image.internal.host.Requester;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.internal.value.json.JsonText;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The evidence for digests that were verified, bounded in size and time. Thread-safe. */
final class EvidenceCache {
  private static final int ENTRY_BYTES = 4096;
  private static final int FINDING_BYTES = 512;
  private static final int TREE_BYTES_PER_TEXT_BYTE = 4;
  private static final Duration LONGEST = Duration.ofDays(3650);

  /** A tag is never part of a key, since it may move. */
  record Key(Object plan, RegistryAccess access, Repository repository, Digest digest) {}

  private record Entry(Evidence evidence, Instant expiry, List<Predicate<Requester>> premises) {}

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

  /** Returns evidence that has not expired, and whose keys and trusted roots are still the same. */
  @Nullable Evidence get(Key key, Requester requester) {
    Entry entry = entries.getIfPresent(key);
    return entry != null
            && requester.now().isBefore(entry.expiry)
            && entry.premises.stream().allMatch(premise -> premise.test(requester))
        ? entry.evidence
        : null;
  }

  void put(
      Key key,
      Evidence evidence,
      Instant now,
      Instant latest,
      List<Predicate<Requester>> premises) {
    Evidence cached =
        new Evidence(evidence.digest(), null, evidence.answers(), evidence.findings(), true);
    entries.put(key, new Entry(cached, Collections.min(List.of(now.plus(time), latest)), premises));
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
    return (int)
        Math.min(
            Integer.MAX_VALUE,
            ENTRY_BYTES
                + (long) evidence.findings().size() * FINDING_BYTES
                + text * TREE_BYTES_PER_TEXT_BYTE);
  }
}
