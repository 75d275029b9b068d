package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Der;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.crypto.Signatures;
import dev.pratique.internal.value.json.Json;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a log entry records. An entry only counts if that is this very signature. */
final class LogBody {
  private static final int MAX_SIGNATURES = 16;

  private final JsonNode body;

  /** The signature that verified, and the key or certificate that it verified with. */
  static final class Signed {
    private final SignedContent content;
    private final byte[] signature;
    private final PublicKey key;
    private final @Nullable X509Certificate certificate;

    Signed(
        SignedContent content,
        byte[] signature,
        PublicKey key,
        @Nullable X509Certificate certificate) {
      this.content = content;
      this.signature = signature;
      this.key = key;
      this.certificate = certificate;
    }

    /** Returns the identifiers under which Rekor would keep an entry for this signature. */
    List<String> entryIds() {
      String signer =
          certificate == null
              ? Pem.write("PUBLIC KEY", key.getEncoded())
              : Pem.write("CERTIFICATE", Der.read("certificate", certificate::getEncoded));
      return EntryIds.of(content, signature, key, signer);
    }

    private boolean is(byte[] logged) {
      return Arrays.equals(signature, logged);
    }

    private boolean isBy(X509Certificate logged) {
      return certificate == null ? isBy(logged.getPublicKey()) : certificate.equals(logged);
    }

    private boolean isBy(PublicKey logged) {
      return certificate == null && Signatures.sameKey(key, logged);
    }

    private boolean isByPem(byte[] logged) {
      String pem = new String(logged, UTF_8);
      return pem.contains("BEGIN CERTIFICATE")
          ? isBy(Pem.certificates(pem).get(0))
          : isBy(Pem.publicKeys(pem).get(0));
    }
  }

  LogBody(byte[] json) {
    body = Documents.object(json, "the body of the log entry");
  }

  /** Checks what a bundle says of the body's type. */
  void requireType(JsonNode kindVersion) {
    if (!Json.text(body, "kind").equals(Json.text(kindVersion, "kind"))
        || !Json.text(body, "apiVersion").equals(Json.text(kindVersion, "version"))) {
      throw rejected("the log entry is not of the type that the bundle gives");
    }
  }

  void requireRecords(Signed signed) {
    JsonNode spec = body.path("spec");
    String type = Json.text(body, "kind") + " " + Json.text(body, "apiVersion");
    boolean records =
        switch (type) {
          case "hashedrekord 0.0.1", "rekord 0.0.1" -> hashedRekord(spec, signed);
          case "hashedrekord 0.0.2" -> hashedRekord2(spec.path("hashedRekordV002"), signed);
          case "dsse 0.0.1" -> dsse(spec, signed);
          case "dsse 0.0.2" -> dsse2(spec.path("dsseV002"), signed);
          case "intoto 0.0.1" -> inToto(spec, signed);
          case "intoto 0.0.2" -> inToto2(spec.path("content"), signed);
          default -> throw rejected("unsupported log entry type " + Documents.quoted(type));
        };
    if (!records) {
      throw rejected("the log entry records another artifact, signature or signer");
    }
  }

  static Digest binaryDigest(JsonNode digest) {
    return new Digest(
        Hash.named(Json.text(digest, "algorithm")),
        HexFormat.of().formatHex(Documents.binary(digest, "digest")));
  }

  private static Digest hexDigest(JsonNode hash) {
    return new Digest(Hash.named(Json.text(hash, "algorithm")), Json.text(hash, "value"));
  }

  private static boolean hashedRekord(JsonNode spec, Signed signed) {
    JsonNode signature = spec.path("signature");
    return signed.content.hasDigest(hexDigest(spec.at("/data/hash")))
        && signed.is(Documents.binary(signature, "content"))
        && signed.isByPem(Documents.binary(signature.path("publicKey"), "content"));
  }

  private static boolean hashedRekord2(JsonNode spec, Signed signed) {
    return signed.content.hasDigest(binaryDigest(spec.path("data")))
        && signature2(spec.path("signature"), signed);
  }

  private static boolean dsse(JsonNode spec, Signed signed) {
    return hasPayload(signed, hexDigest(spec.path("payloadHash")))
        && signatures(spec)
            .anyMatch(
                entry ->
                    signed.is(Documents.binary(entry, "signature"))
                        && signed.isByPem(Documents.binary(entry, "verifier")));
  }

  private static boolean dsse2(JsonNode spec, Signed signed) {
    return hasPayload(signed, binaryDigest(spec.path("payloadHash")))
        && signatures(spec).anyMatch(entry -> signature2(entry, signed));
  }

  private static boolean inToto(JsonNode spec, Signed signed) {
    return signed.content instanceof DsseEnvelope envelope
        && envelope.serialized().filter(hexDigest(spec.at("/content/hash"))::matches).isPresent()
        && signed.isByPem(Documents.binary(spec, "publicKey"));
  }

  private static boolean inToto2(JsonNode content, Signed signed) {
    // This type encodes the signature in base64 twice.
    return hasPayload(signed, hexDigest(content.path("payloadHash")))
        && signatures(content.path("envelope"))
            .anyMatch(
                entry ->
                    signed.is(
                            Documents.base64(
                                new String(Documents.binary(entry, "sig"), UTF_8), "sig"))
                        && signed.isByPem(Documents.binary(entry, "publicKey")));
  }

  private static boolean signature2(JsonNode signature, Signed signed) {
    JsonNode verifier = signature.path("verifier");
    return signed.is(Documents.binary(signature, "content"))
        && (verifier.has("x509Certificate")
            ? signed.isBy(
                Pem.certificate(Documents.binary(verifier.get("x509Certificate"), "rawBytes")))
            : signed.isBy(Pem.publicKey(Documents.binary(verifier.path("publicKey"), "rawBytes"))));
  }

  private static boolean hasPayload(Signed signed, Digest digest) {
    return signed.content instanceof DsseEnvelope envelope && envelope.hasPayloadDigest(digest);
  }

  private static Stream<JsonNode> signatures(JsonNode parent) {
    return Documents.list(parent, "signatures", MAX_SIGNATURES).stream();
  }
}
