package dev.pratique.image.internal.memory;

import static dev.pratique.image.internal.memory.CertificateAuthority.base64;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.attestor.CosignStore;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.sigstore.Bundles;
import dev.pratique.image.internal.sigstore.DsseEnvelope;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Signs as cosign does, and logs each signature.
 *
 * @param certifier gives the key's certificate at a time; null if there is only the key
 */
public record SigstoreSigner(
    Store store,
    TransparencyLog log,
    SigningKey key,
    @Nullable Function<Instant, byte[]> certifier,
    boolean bundles)
    implements Signer {

  public static Signer withKey(Store store, TransparencyLog log) {
    return new SigstoreSigner(store, log, new SigningKey(), null, false);
  }

  public static Signer keyless(
      Store store,
      TransparencyLog log,
      CertificateAuthority authority,
      String subject,
      String issuer) {
    SigningKey key = new SigningKey();
    return new SigstoreSigner(
        store, log, key, now -> authority.issue(key, subject, issuer, now), false);
  }

  @Override
  public void sign(Order order) {
    if (bundles) {
      attest(order, "https://sigstore.dev/cosign/sign/v1", Json.object());
      return;
    }
    ObjectNode payload = Json.object();
    ObjectNode critical =
        payload.putObject("critical").put("type", "cosign container image signature");
    critical.putObject("identity").put("docker-reference", order.repository().toString());
    critical.putObject("image").put("docker-manifest-digest", order.image().digest().toString());
    payload.set("optional", order.annotations());
    Witnessed signed = new Witnessed(this, JsonText.bytes(payload));
    store.append(
        order.repository(),
        CosignStore.tag(order.image().digest(), "sig"),
        new Store.Layer(
            "application/vnd.dev.cosign.simplesigning.v1+json",
            JsonText.write(payload),
            signed.annotations(CosignStore.SIGNATURE, signed.signature)));
  }

  @Override
  public void attest(Order order, String type, JsonNode predicate) {
    Digest digest = order.image().digest();
    ObjectNode statement =
        Json.object().put("_type", "https://in-toto.io/Statement/v1").put("predicateType", type);
    ObjectNode subject =
        statement.putArray("subject").addObject().put("name", order.repository().toString());
    subject.putObject("digest").put(digest.hash().ociName(), digest.hex());
    subject.set("annotations", order.annotations());
    byte[] payload = JsonText.bytes(statement.set("predicate", predicate));
    Witnessed signed = new Witnessed(this, DsseEnvelope.signedBytes(DsseEnvelope.IN_TOTO, payload));
    ObjectNode envelope =
        Json.object().put("payloadType", DsseEnvelope.IN_TOTO).put("payload", base64(payload));
    envelope.putArray("signatures").addObject().put("sig", signed.signature);
    if (bundles) {
      store.attach(
          order.repository(),
          order.image(),
          Bundles.MEDIA_TYPE,
          new Store.Layer(Bundles.MEDIA_TYPE, JsonText.write(signed.bundle(envelope)), Map.of()));
    } else {
      store.append(
          order.repository(),
          CosignStore.tag(digest, "att"),
          new Store.Layer(
              "application/vnd.dsse.envelope.v1+json",
              JsonText.write(envelope),
              signed.annotations(CosignStore.PREDICATE_TYPE, type)));
    }
  }

  @Override
  public String trustAnchor() {
    return key.pem();
  }

  @Override
  public Signer withBundles() {
    return new SigstoreSigner(store, log, key, certifier, true);
  }

  /** A signature, with its certificate and its entry in the log. */
  private static final class Witnessed {
    private final Instant now = Instant.now();
    private final TransparencyLog log;
    private final byte @Nullable [] certificate;
    private final String signature;
    private final byte[] logBody;

    Witnessed(SigstoreSigner signer, byte[] message) {
      byte[] signed = signer.key.sign(message);
      log = signer.log;
      certificate = signer.certifier == null ? null : signer.certifier.apply(now);
      signature = base64(signed);
      logBody =
          TransparencyLog.body(
              message,
              signed,
              certificate == null ? signer.key.pem() : Pem.write("CERTIFICATE", certificate));
    }

    Map<String, String> annotations(String name, String value) {
      Map<String, String> annotations = new TreeMap<>(Map.of(name, value));
      annotations.put(CosignStore.LOG_ENTRY, JsonText.write(log.promise(logBody, now)));
      if (certificate != null) {
        annotations.put(CosignStore.CERTIFICATE, Pem.write("CERTIFICATE", certificate));
      }
      return annotations;
    }

    JsonNode bundle(JsonNode envelope) {
      ObjectNode bundle = Json.object().put("mediaType", Bundles.MEDIA_TYPE);
      ObjectNode material = bundle.putObject("verificationMaterial");
      material.putArray("tlogEntries").add(log.entry(logBody, now));
      if (certificate == null) {
        material.putObject("publicKey");
      } else {
        material.putObject("certificate").put("rawBytes", base64(certificate));
      }
      return bundle.set("dsseEnvelope", envelope);
    }
  }
}
