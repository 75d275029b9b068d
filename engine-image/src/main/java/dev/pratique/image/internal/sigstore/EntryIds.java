package dev.pratique.image.internal.sigstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.Signatures;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.security.PublicKey;
import java.security.interfaces.EdECPublicKey;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;

/**
 * Works out where Rekor keeps a signature's entry. An entry's identifier is the hash of its body in
 * canonical JSON, whose keys are sorted. Asking by it tells the log nothing of what was signed,
 * where a search would upload an attestation.
 */
final class EntryIds {
  private EntryIds() {}

  /** Returns an identifier for each type of entry that cosign may have written. */
  static List<String> of(SignedContent content, byte[] signature, PublicKey key, String signerPem) {
    String signer = base64(signerPem.getBytes(UTF_8));
    List<String> ids = new ArrayList<>();
    if (content instanceof MessageSignature message) {
      Hash usual = key instanceof EdECPublicKey ? Hash.SHA512 : Signatures.usualHash(key);
      for (Hash hash : EnumSet.of(Hash.SHA256, usual)) {
        message
            .digest(hash)
            .ifPresent(digest -> ids.add(hashedRekord(digest, base64(signature), signer)));
      }
    } else if (content instanceof DsseEnvelope envelope && envelope.serialized().isPresent()) {
      Digest whole = Digest.of(envelope.serialized().get());
      ids.add(dsse(whole, envelope.payloadDigest(), base64(signature), signer));
      ids.add(inToto(whole, envelope.payloadDigest(), signer));
    }
    return ids;
  }

  static String hashedRekord(Digest message, String signature, String signer) {
    ObjectNode spec = Json.object();
    spec.putObject("data").set("hash", json(message));
    spec.putObject("signature")
        .put("content", signature)
        .putObject("publicKey")
        .put("content", signer);
    return id("hashedrekord", spec);
  }

  static String dsse(Digest envelope, Digest payload, String signature, String signer) {
    ObjectNode spec = Json.object();
    spec.set("envelopeHash", json(envelope));
    spec.set("payloadHash", json(payload));
    spec.putArray("signatures").addObject().put("signature", signature).put("verifier", signer);
    return id("dsse", spec);
  }

  private static String inToto(Digest envelope, Digest payload, String signer) {
    ObjectNode spec = Json.object();
    spec.putObject("content")
        .<ObjectNode>set("hash", json(envelope))
        .set("payloadHash", json(payload));
    return id("intoto", spec.put("publicKey", signer));
  }

  private static String id(String kind, JsonNode spec) {
    JsonNode body = Json.object().put("apiVersion", "0.0.1").put("kind", kind).set("spec", spec);
    return HexFormat.of().formatHex(InclusionProof.leafHash(JsonText.bytes(body)));
  }

  private static JsonNode json(Digest digest) {
    return Json.object().put("algorithm", digest.hash().ociName()).put("value", digest.hex());
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
