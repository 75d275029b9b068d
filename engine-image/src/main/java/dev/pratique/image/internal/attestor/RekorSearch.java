package dev.pratique.image.internal.attestor;

import com.google.common.base.CharMatcher;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.sigstore.LogEntry;
import dev.pratique.image.internal.sigstore.LogKey;
import dev.pratique.image.internal.sigstore.SigstoreVerifier;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import java.util.List;
import java.util.Optional;

/**
 * Looks up the entry of a signature that carries none.
 *
 * @param addresses the logs to ask
 * @param ofHost those among them that the host's trusted root names
 */
record RekorSearch(List<String> addresses, List<String> ofHost, VerificationSources sources)
    implements SigstoreVerifier.LogSearch {
  private static final int MAX_ENTRY_BYTES = 1 << 20;

  /** Asks the log that the policy names, or else those that are trusted. */
  static SigstoreVerifier.LogSearch of(
      String named, TrustMaterial trusted, TrustMaterial ofHost, VerificationSources sources) {
    return sources.isOnline()
        ? new RekorSearch(
            named.isEmpty() ? addresses(trusted) : List.of(trimmed(named)),
            addresses(ofHost),
            sources)
        : SigstoreVerifier.LogSearch.NONE;
  }

  @Override
  public Optional<LogEntry> find(List<String> ids) {
    for (String log : addresses) {
      for (String id : ids) {
        try {
          Optional<byte[]> reply =
              sources.download(
                  log + "/api/v1/log/entries/" + id, MAX_ENTRY_BYTES, ofHost.contains(log));
          if (reply.isPresent()) {
            return Optional.of(LogEntry.fromRekor(reply.get()));
          }
        } catch (ImageException e) {
          throw e.prefixed("searching the transparency log: ");
        }
      }
    }
    return Optional.empty();
  }

  private static List<String> addresses(TrustMaterial trust) {
    return trust.transparencyLogs().stream()
        .filter(LogKey::isSearchable)
        .map(log -> trimmed(log.address()))
        .distinct()
        .toList();
  }

  private static String trimmed(String address) {
    return CharMatcher.is('/').trimTrailingFrom(address.strip());
  }
}
