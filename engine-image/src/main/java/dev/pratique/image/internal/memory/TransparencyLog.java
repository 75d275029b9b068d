package dev.pratique.image.internal.memory;

import static dev.pratique.image.internal.memory.CertificateAuthority.base64;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HexFormat;

/** Vouches for signatures as Rekor does. Each entry is a tree of its own. Thread-safe. */
public final class TransparencyLog {
  private static final String ORIGIN = "in-memory";

  private final SigningKey key = new SigningKey();

  public SigningKey key() {
    return key;
  }

  /** Returns the body of an entry for a signature on some bytes, by a key or certificate in PEM. */
  public static byte[] body(byte[] message, byte[] signature, String signer) {
    ObjectNode body = Json.object().put("apiVersion", "0.0.1").put("kind", "hashedrekord");
    ObjectNode spec = body.putObject("spec");
    spec.putObject("data")
        .putObject("hash")
        .put("algorithm", "sha256")
        .put("value", Digest.of(message).hex());
    spec.putObject("signature")
        .put("content", base64(signature))
        .putObject("publicKey")
        .put("content", base64(signer.getBytes(UTF_8)));
    return JsonText.bytes(body);
  }

  /** Returns the log's promise in the form that cosign attaches. */
  public JsonNode promise(byte[] body, Instant now) {
    ObjectNode payload =
        Json.object()
            .put("body", base64(body))
            .put("integratedTime", now.getEpochSecond())
            .put("logID", HexFormat.of().formatHex(key.id()))
            .put("logIndex", 0);
    return Json.object()
        .put("SignedEntryTimestamp", base64(key.sign(JsonText.bytes(payload))))
        .set("Payload", payload);
  }

  /** Returns an entry in the form that bundles have. */
  JsonNode entry(byte[] body, Instant now) {
    String root = base64(Hash.SHA256.of(new byte[] {0}, body));
    String note = ORIGIN + "\n1\n" + root + "\n";
    byte[] signature = key.sign(note.getBytes(UTF_8));
    byte[] hinted =
        ByteBuffer.allocate(4 + signature.length).put(key.id(), 0, 4).put(signature).array();
    ObjectNode entry =
        Json.object()
            .put("integratedTime", Long.toString(now.getEpochSecond()))
            .put("canonicalizedBody", base64(body));
    entry.putObject("logId").put("keyId", base64(key.id()));
    entry.putObject("kindVersion").put("kind", "hashedrekord").put("version", "0.0.1");
    entry
        .putObject("inclusionPromise")
        .set("signedEntryTimestamp", promise(body, now).get("SignedEntryTimestamp"));
    entry
        .putObject("inclusionProof")
        .put("treeSize", "1")
        .put("rootHash", root)
        .putObject("checkpoint")
        .put("envelope", note + "\n\u2014 " + ORIGIN + " " + base64(hinted) + "\n");
    return entry;
  }
}
