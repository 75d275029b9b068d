package dev.pratique.image.internal.notary;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.CertificateChains;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.internal.value.json.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads the flattened JSON form of a JWS (RFC 7515). */
final class JwsEnvelopes {
  private static final int MAX_HEADERS = 64;

  private JwsEnvelopes() {}

  static NotaryEnvelope parse(byte[] content) {
    JsonNode jws = Documents.object(content, "the JWS envelope");
    JsonNode signed = Documents.object(Documents.binary(jws, "protected"), "the protected header");
    JsonNode unsigned = jws.path("header");
    return new NotaryEnvelope(
        new NotaryEnvelope.Headers(
            Json.text(signed, "alg"),
            Json.text(signed, "cty"),
            Json.text(signed, NotaryEnvelope.SIGNING_SCHEME),
            Documents.list(signed, "crit", MAX_HEADERS).stream().map(JsonNode::asText).toList(),
            time(signed, NotaryEnvelope.SIGNING_TIME),
            time(signed, NotaryEnvelope.EXPIRY)),
        Documents.binary(jws, "payload"),
        (Json.text(jws, "protected") + "." + Json.text(jws, "payload")).getBytes(UTF_8),
        Documents.binary(jws, "signature"),
        Documents.list(unsigned, "x5c", CertificateChains.MAX_LENGTH).stream()
            .map(certificate -> Documents.base64(certificate.asText(), "x5c"))
            .toList(),
        Json.text(unsigned, NotaryEnvelope.TIMESTAMP).isEmpty()
            ? null
            : Documents.binary(unsigned, NotaryEnvelope.TIMESTAMP));
  }

  private static @Nullable Instant time(JsonNode headers, String name) {
    return headers.hasNonNull(name) ? Documents.instant(Json.text(headers, name), name) : null;
  }
}
