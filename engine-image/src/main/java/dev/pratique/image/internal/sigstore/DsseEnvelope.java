package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.Signatures;
import dev.pratique.internal.value.json.Json;
import java.nio.ByteBuffer;
import java.security.PublicKey;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A DSSE envelope, whose signatures cover the payload and its type. */
public final class DsseEnvelope implements SignedContent {
  public static final String IN_TOTO = "application/vnd.in-toto+json";

  private static final int MAX_SIGNATURES = 16;

  private final String payloadType;
  private final byte[] payload;
  private final List<byte[]> signatures;
  private final byte @Nullable [] serialized;

  private DsseEnvelope(JsonNode envelope, byte @Nullable [] serialized) {
    this.payloadType = Json.text(envelope, "payloadType");
    this.payload = Documents.binary(envelope, "payload");
    this.signatures =
        Documents.list(envelope, "signatures", MAX_SIGNATURES).stream()
            .map(signature -> Documents.binary(signature, "sig"))
            .toList();
    this.serialized = serialized;
  }

  public static DsseEnvelope parse(byte[] json) {
    return new DsseEnvelope(Documents.object(json, "the DSSE envelope"), json);
  }

  static DsseEnvelope inBundle(JsonNode envelope) {
    DsseEnvelope parsed = new DsseEnvelope(envelope, null);
    if (parsed.signatures.size() != 1) {
      throw rejected("the envelope of a bundle needs exactly one signature");
    }
    return parsed;
  }

  /** Returns the bytes that are signed: DSSE's pre-authentication encoding. */
  public static byte[] signedBytes(String payloadType, byte[] payload) {
    int typeLength = payloadType.getBytes(UTF_8).length;
    byte[] head =
        ("DSSEv1 " + typeLength + " " + payloadType + " " + payload.length + " ").getBytes(UTF_8);
    return ByteBuffer.allocate(head.length + payload.length).put(head).put(payload).array();
  }

  /** Returns the in-toto statement in the payload, if it is about this artifact. */
  public Statement statementAbout(Digest artifact) {
    if (!payloadType.equals(IN_TOTO)) {
      throw rejected("invalid payloadType " + Documents.quoted(payloadType) + " on envelope");
    }
    return Statement.about(artifact, payload);
  }

  @Override
  public byte[] verify(PublicKey key, List<Hash> hashes) {
    byte[] message = signedBytes(payloadType, payload);
    for (byte[] signature : signatures) {
      if (hashes.stream().anyMatch(hash -> Signatures.verify(key, hash, message, signature))) {
        return signature;
      }
    }
    throw rejected("accepted signatures do not match threshold, Found: 0, Expected 1");
  }

  @Override
  public boolean hasDigest(Digest digest) {
    return digest.matches(signedBytes(payloadType, payload));
  }

  Digest payloadDigest() {
    return Digest.of(payload);
  }

  boolean hasPayloadDigest(Digest digest) {
    return digest.matches(payload);
  }

  /** Returns the envelope's own bytes, which a bundle does not keep. */
  Optional<byte[]> serialized() {
    return Optional.ofNullable(serialized);
  }
}
