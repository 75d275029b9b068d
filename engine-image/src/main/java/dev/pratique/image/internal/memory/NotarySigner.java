package dev.pratique.image.internal.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.notary.NotaryEnvelope;
import dev.pratique.image.internal.notary.NotaryVerifier;
import dev.pratique.image.internal.registry.Descriptor;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;

/** Signs as Notation does, in a JWS envelope with a self-signed certificate. */
public final class NotarySigner implements Signer {
  private final Store store;
  private final SigningKey key = new SigningKey();
  private final byte[] certificate = CertificateAuthority.selfSigned(key);

  public NotarySigner(Store store) {
    this.store = store;
  }

  @Override
  public void sign(Order order) {
    store.attach(
        order.repository(),
        order.image(),
        NotaryVerifier.ARTIFACT_TYPE,
        new Store.Layer(NotaryEnvelope.JWS, envelope(order), Map.of()));
  }

  @Override
  public void attest(Order order, String type, JsonNode predicate) {
    Descriptor referrer =
        store.attach(
            order.repository(),
            order.image(),
            type,
            new Store.Layer("application/json", JsonText.write(predicate), Map.of()));
    sign(new Order(order.repository(), referrer, order.annotations()));
  }

  @Override
  public String trustAnchor() {
    return Pem.write("CERTIFICATE", certificate);
  }

  @Override
  public Signer withBundles() {
    throw new IllegalStateException("a Notary signer writes no Sigstore bundles");
  }

  public String envelope(Order order) {
    ObjectNode headers =
        Json.object()
            .put("alg", "ES256")
            .put("cty", NotaryEnvelope.PAYLOAD_TYPE)
            .put(NotaryEnvelope.SIGNING_SCHEME, NotaryVerifier.SCHEME)
            .put(NotaryEnvelope.SIGNING_TIME, Instant.now().toString());
    headers.putArray("crit").add(NotaryEnvelope.SIGNING_SCHEME);
    JsonNode target =
        Json.shallowCopy(order.image().json()).set("annotations", order.annotations());
    String header = encoded(JsonText.bytes(headers));
    String payload = encoded(JsonText.bytes(Json.object().set("targetArtifact", target)));
    ObjectNode jws =
        Json.object()
            .put("protected", header)
            .put("payload", payload)
            .put("signature", encoded(key.signJose((header + "." + payload).getBytes(UTF_8))));
    jws.putObject("header").putArray("x5c").add(CertificateAuthority.base64(certificate));
    return JsonText.write(jws);
  }

  private static String encoded(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
