package dev.pratique.kubernetes.internal.background.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.UUID;
import java.util.random.RandomGenerator;

/**
 * Gives the same numbers for the same seed, and none that tells of another, since policies make
 * passwords from them. For one thread.
 */
final class SeededRandom implements RandomGenerator {
  private String seed;
  private long drawn;

  /** Takes an earlier {@link #seed}, or an empty text to have a new one. */
  SeededRandom(String seed) {
    this.seed = seed;
  }

  /** Returns the seed; empty if none was given and nothing has been drawn. */
  String seed() {
    return seed;
  }

  @Override
  public long nextLong() {
    if (seed.isEmpty()) {
      seed = UUID.randomUUID().toString();
    }
    return Hashing.hmacSha256(seed.getBytes(UTF_8)).hashLong(drawn++).asLong();
  }
}
