package dev.pratique.image.internal.sigstore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.crypto.Signatures;
import dev.pratique.internal.value.json.Json;
import java.security.PublicKey;
import java.security.interfaces.EdECPublicKey;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The key of a transparency log.
 *
 * @param id the log's identifier in hex; null for a key from a policy, which names no log
 * @param checkpointId the identifier in its checkpoints, where that is another
 * @param address where the log is served; empty if that is unknown
 */
public record LogKey(
    @Nullable String id,
    @Nullable String checkpointId,
    PublicKey key,
    Validity validity,
    String address) {
  public static List<LogKey> fromPem(String pem) {
    return Pem.publicKeys(pem).stream()
        .map(key -> new LogKey(null, null, key, Validity.ALWAYS, ""))
        .toList();
  }

  static LogKey parse(JsonNode log) {
    JsonNode key = log.path("publicKey");
    byte[] der = Documents.binary(key, "rawBytes");
    return new LogKey(
        hexId(log.path("logId")),
        log.hasNonNull("checkpointKeyId") ? hexId(log.get("checkpointKeyId")) : null,
        Json.text(key, "keyDetails").startsWith("PKCS1_")
            ? Pem.rsaPublicKey(der)
            : Pem.publicKey(der),
        Validity.parse(key.path("validFor")),
        Json.text(log, "baseUrl"));
  }

  /**
   * Returns whether entries can be looked up in it. Rekor 2, which signs with Ed25519, has no way.
   */
  public boolean isSearchable() {
    return !address.isEmpty() && !(key instanceof EdECPublicKey);
  }

  static String hexId(JsonNode logId) {
    return HexFormat.of().formatHex(Documents.binary(logId, "keyId"));
  }

  boolean serves(String logId) {
    return id == null || id.equals(logId);
  }

  boolean signed(byte[] message, byte[] signature) {
    Hash usual = Signatures.usualHash(key);
    return Signatures.verify(key, Hash.SHA256, message, signature)
        || (usual != Hash.SHA256 && Signatures.verify(key, usual, message, signature));
  }
}
