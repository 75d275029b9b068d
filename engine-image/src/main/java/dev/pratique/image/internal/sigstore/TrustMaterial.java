package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The authorities and logs that are trusted, as in Sigstore's {@code trusted_root.json}. */
public record TrustMaterial(
    List<Authority> certificateAuthorities,
    List<LogKey> transparencyLogs,
    List<LogKey> certificateLogs,
    List<Authority> timestampAuthorities) {
  public static final TrustMaterial NONE =
      new TrustMaterial(List.of(), List.of(), List.of(), List.of());

  private static final int MAX_ENTRIES = 1000;
  private static final Set<String> MEDIA_TYPES =
      Set.of(
          "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
          "application/vnd.dev.sigstore.trustedroot.v0.1+json",
          "application/vnd.dev.sigstore.trustedroot.v0.2+json");

  public static TrustMaterial parse(byte[] json) {
    JsonNode root = Documents.object(json, "the trusted root");
    String mediaType = Json.text(root, "mediaType");
    if (!MEDIA_TYPES.contains(mediaType)) {
      throw rejected("unsupported mediaType " + Documents.quoted(mediaType) + " of a trusted root");
    }
    return new TrustMaterial(
        each(root, "certificateAuthorities", Authority::parse),
        each(root, "tlogs", LogKey::parse),
        each(root, "ctlogs", LogKey::parse),
        each(root, "timestampAuthorities", Authority::parse));
  }

  /** Fills the parts that are empty here from another. */
  public TrustMaterial orElse(TrustMaterial other) {
    return new TrustMaterial(
        certificateAuthorities.isEmpty() ? other.certificateAuthorities : certificateAuthorities,
        transparencyLogs.isEmpty() ? other.transparencyLogs : transparencyLogs,
        certificateLogs.isEmpty() ? other.certificateLogs : certificateLogs,
        timestampAuthorities.isEmpty() ? other.timestampAuthorities : timestampAuthorities);
  }

  private static <T> List<T> each(JsonNode root, String field, Function<JsonNode, T> parser) {
    List<T> parsed = new ArrayList<>();
    for (JsonNode entry : Documents.list(root, field, MAX_ENTRIES)) {
      try {
        parsed.add(parser.apply(entry));
      } catch (ImageException e) {
        throw e.prefixed(field + "[" + parsed.size() + "]: ");
      }
    }
    return List.copyOf(parsed);
  }
}
