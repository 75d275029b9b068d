package dev.pratique.image.internal.notary;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.image.internal.crypto.Documents;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a tagged COSE_Sign1 (RFC 9052). */
final class CoseEnvelopes {
  private static final long SIGN1_TAG = 18;
  private static final long EPOCH_TIME_TAG = 1;
  private static final Long ALGORITHM = 1L;
  private static final Long CRITICAL = 2L;
  private static final Long CONTENT_TYPE = 3L;
  private static final Long X5CHAIN = 33L;
  private static final Map<Long, String> ALGORITHMS =
      Map.of(
          -7L, "ES256", -35L, "ES384", -36L, "ES512", -37L, "PS256", -38L, "PS384", -39L, "PS512");

  private CoseEnvelopes() {}

  static NotaryEnvelope parse(byte[] content) {
    if (!(Cbor.parse(content) instanceof Cbor.Tagged tagged
        && tagged.tag() == SIGN1_TAG
        && tagged.value() instanceof List<?> parts
        && parts.size() == 4)) {
      throw rejected("the envelope is not a COSE_Sign1");
    }
    byte[] protectedHeader = as(byte[].class, parts.get(0), "protected header");
    Map<?, ?> signed = as(Map.class, Cbor.parse(protectedHeader), "protected header");
    Map<?, ?> unsigned = as(Map.class, parts.get(1), "unprotected header");
    byte[] payload = as(byte[].class, parts.get(2), "payload");
    Object timestamp = unsigned.get(NotaryEnvelope.TIMESTAMP);
    return new NotaryEnvelope(
        headers(signed),
        payload,
        signedBytes(protectedHeader, payload),
        as(byte[].class, parts.get(3), "signature"),
        chain(unsigned.get(X5CHAIN)),
        timestamp == null ? null : as(byte[].class, timestamp, "timestamp"));
  }

  private static NotaryEnvelope.Headers headers(Map<?, ?> signed) {
    Long algorithm = as(Long.class, signed.get(ALGORITHM), "algorithm");
    List<?> critical = as(List.class, signed.get(CRITICAL), "list of critical headers");
    return new NotaryEnvelope.Headers(
        ALGORITHMS.getOrDefault(algorithm, algorithm.toString()),
        as(String.class, signed.get(CONTENT_TYPE), "content type"),
        as(String.class, signed.get(NotaryEnvelope.SIGNING_SCHEME), "signing scheme"),
        critical.stream().map(String::valueOf).toList(),
        time(signed, NotaryEnvelope.SIGNING_TIME),
        time(signed, NotaryEnvelope.EXPIRY));
  }

  private static List<byte[]> chain(@Nullable Object value) {
    List<?> chain = value instanceof byte[] one ? List.of(one) : as(List.class, value, "x5chain");
    return chain.stream().map(certificate -> as(byte[].class, certificate, "x5chain")).toList();
  }

  private static @Nullable Instant time(Map<?, ?> headers, String name) {
    Object value = headers.get(name);
    if (value instanceof Cbor.Tagged tagged && tagged.tag() == EPOCH_TIME_TAG) {
      value = tagged.value();
    }
    return value == null ? null : Documents.epochSecond(as(Long.class, value, name), name);
  }

  private static byte[] signedBytes(byte[] protectedHeader, byte[] payload) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Cbor.writeHead(out, Cbor.ARRAY, 4);
    write(out, Cbor.TEXT, "Signature1".getBytes(UTF_8));
    write(out, Cbor.BYTES, protectedHeader);
    write(out, Cbor.BYTES, new byte[0]);
    write(out, Cbor.BYTES, payload);
    return out.toByteArray();
  }

  private static void write(ByteArrayOutputStream out, int type, byte[] content) {
    Cbor.writeHead(out, type, content.length);
    out.writeBytes(content);
  }

  private static <T> T as(Class<T> type, @Nullable Object value, String what) {
    if (value == null || !type.isInstance(value)) {
      throw rejected("the " + what + " of the COSE envelope is missing or malformed");
    }
    return type.cast(value);
  }
}
