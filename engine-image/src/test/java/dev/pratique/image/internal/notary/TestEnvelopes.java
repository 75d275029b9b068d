package dev.pratique.image.internal.notary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.image.Policies;
import dev.pratique.image.TestCertificates.Holder;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.spi.ImageRegistry;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes COSE envelopes. */
public final class TestEnvelopes {
  private TestEnvelopes() {}

  /** The first of the chain signs; the changes are made to the signed headers. */
  public static byte[] cose(Digest artifact, Map<Object, Object> changes, Holder... chain)
      throws Exception {
    Map<Object, Object> headers = new LinkedHashMap<>();
    headers.put(1, -7);
    headers.put(2, List.of(NotaryEnvelope.SIGNING_SCHEME));
    headers.put(3, NotaryEnvelope.PAYLOAD_TYPE);
    headers.put(NotaryEnvelope.SIGNING_SCHEME, NotaryVerifier.SCHEME);
    headers.put(NotaryEnvelope.SIGNING_TIME, new Cbor.Tagged(1, 1_700_000_000));
    headers.putAll(changes);
    byte[] payload = ("{\"targetArtifact\":{\"digest\":\"" + artifact + "\"}}").getBytes(UTF_8);
    byte[] signature =
        chain[0].sign(
            "SHA256withECDSAinP1363Format",
            cbor(List.of("Signature1", cbor(headers), new byte[0], payload)));
    List<byte[]> certificates = new ArrayList<>();
    for (Holder holder : chain) {
      certificates.add(holder.der());
    }
    return cbor(
        new Cbor.Tagged(18, List.of(cbor(headers), Map.of(33, certificates), payload, signature)));
  }

  private static byte[] cbor(Object value) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    if (value instanceof Integer number) {
      Cbor.writeHead(out, number < 0 ? 1 : 0, number < 0 ? -1 - number : number);
    } else if (value instanceof List<?> list) {
      Cbor.writeHead(out, Cbor.ARRAY, list.size());
      list.forEach(element -> out.writeBytes(cbor(element)));
    } else if (value instanceof Map<?, ?> map) {
      Cbor.writeHead(out, 5, map.size());
      map.forEach(
          (key, element) -> Stream.of(key, element).forEach(part -> out.writeBytes(cbor(part))));
    } else if (value instanceof Cbor.Tagged tagged) {
      Cbor.writeHead(out, 6, (int) tagged.tag());
      out.writeBytes(cbor(tagged.value()));
    } else {
      byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
      Cbor.writeHead(out, value instanceof String ? Cbor.TEXT : Cbor.BYTES, bytes.length);
      out.writeBytes(bytes);
    }
    return out.toByteArray();
  }

  /** Returns a registry in which the envelope is the one signature of an image. */
  public static ImageRegistry serving(Digest image, byte[] cose) {
    return Policies.serving(image, NotaryVerifier.ARTIFACT_TYPE, NotaryEnvelope.COSE, cose);
  }
}
