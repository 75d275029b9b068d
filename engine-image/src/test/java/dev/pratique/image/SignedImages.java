package dev.pratique.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.image.TestCertificates.Holder;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.memory.NotarySigner;
import dev.pratique.image.internal.memory.Signer;
import dev.pratique.image.internal.memory.Store;
import dev.pratique.image.internal.memory.TransparencyLog;
import dev.pratique.image.internal.registry.Descriptor;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.internal.value.json.Json;
import dev.pratique.testing.RealRegistry;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;

/**
 * Fills a registry with images that the real tools have signed, and keeps the keys in its folder.
 */
final class SignedImages {
  static final String SCAN = "https://example.test/scan/v1";
  static final String SUBJECT = "ci@example.test";
  static final String ISSUER = "https://login.example.test";

  private final RealRegistry registry;

  private SignedImages(RealRegistry registry) {
    this.registry = registry;
  }

  static void fill(RealRegistry registry) throws Exception {
    SignedImages images = new SignedImages(registry);
    images.signWithKeys();
    images.signWithCertificates();
    images.signWithNotary();
  }

  private void signWithKeys() throws Exception {
    registry.run("cosign generate-key-pair --output-key-prefix a");
    registry.run("cosign generate-key-pair --output-key-prefix b");
    registry.importKey("rsa", TestCertificates.keys("RSA"));
    registry.importKey("ed25519", TestCertificates.keys("Ed25519"));
    KeyPairGenerator p384 = KeyPairGenerator.getInstance("EC");
    p384.initialize(384);
    registry.importKey("p384", p384.generateKeyPair());
    registry.write("scan.json", "{\"findings\":0}");
    String attestation = "--key a.key --type " + SCAN + " --predicate scan.json ";

    registry.push("unsigned");
    String signed = registry.push("signed");
    registry.cosign("sign", false, "--key a.key -a env=prod " + signed);
    registry.cosign("attest", false, attestation + signed);
    String twice = registry.push("twice");
    registry.cosign("sign", false, "--key a.key " + twice);
    registry.cosign("sign", false, "--key b.key " + twice);
    for (String key : List.of("rsa", "ed25519", "p384")) {
      registry.cosign("sign", false, "--key " + key + ".key " + registry.push(key));
    }
    String bundled = registry.push("bundled");
    registry.cosign("sign", true, "--key a.key -a env=prod " + bundled);
    registry.cosign("attest", true, attestation + bundled);
    registry.cosign(
        "sign",
        false,
        "--key a.key " + registry.push("elsewhere"),
        "COSIGN_REPOSITORY",
        registry.host + "/signatures");
    registry.cosign(
        "sign",
        false,
        "--registry-referrers-mode oci-1-1 --key a.key " + registry.push("referred"),
        "COSIGN_EXPERIMENTAL",
        "1");
    for (String architecture : List.of("arm64", "amd64")) {
      registry.run(
          "crane mutate --set-platform linux/"
              + architecture
              + " "
              + registry.tag("unsigned")
              + " -t "
              + registry.tag(architecture));
    }
    String index =
        registry.run(
            "crane index append -m "
                + registry.tag("arm64")
                + " -m "
                + registry.tag("amd64")
                + " -t "
                + registry.tag("index"));
    registry.cosign("sign", false, "--key a.key " + index);
  }

  private void signWithCertificates() throws Exception {
    Holder root = TestCertificates.authority("root", null);
    Holder middle = TestCertificates.authority("middle", root);
    registry.write("root.crt", root.pem());
    registry.write("chain.crt", middle.pem() + root.pem());
    Holder leaf = identity(middle, Instant.now());
    registry.importKey("leaf", leaf.keys());
    registry.write("leaf.crt", leaf.pem());
    registry.cosign(
        "sign",
        false,
        "--key leaf.key --certificate leaf.crt --certificate-chain chain.crt "
            + registry.push("certified"));

    Instant lastWeek = Instant.now().minus(Duration.ofDays(7));
    Holder expired = identity(middle, lastWeek);
    String image = registry.push("expired");
    registry.write("payload.json", registry.run("cosign generate " + image));
    byte[] payload = registry.read("payload.json").getBytes(UTF_8);
    byte[] signature = expired.sign("SHA256withECDSA", payload);
    TransparencyLog log = new TransparencyLog();
    registry.write("log.pub", log.key().pem());
    registry.write("expired.crt", expired.pem());
    registry.write("signature", Base64.getEncoder().encodeToString(signature));
    registry.write(
        "entry.json",
        "{\"rekorBundle\":"
            + log.promise(TransparencyLog.body(payload, signature, expired.pem()), lastWeek)
            + "}");
    registry.run(
        "cosign attach signature --payload payload.json --signature signature --certificate expired.crt --certificate-chain chain.crt --rekor-response entry.json "
            + image);
  }

  private void signWithNotary() throws Exception {
    String image = registry.push("notarized");
    NotarySigner notary = new NotarySigner(new Store());
    registry.write("notary.crt", notary.trustAnchor());
    Descriptor target =
        new Descriptor(
            Documents.object(
                registry
                    .run("oras manifest fetch --plain-http --descriptor " + image)
                    .getBytes(UTF_8),
                "the descriptor"));
    registry.write(
        "envelope.jws",
        notary.envelope(
            new Signer.Order(new Repository(registry.host, "notarized"), target, Json.object())));
    registry.run(
        "oras attach --plain-http --artifact-type application/vnd.cncf.notary.signature "
            + image
            + " envelope.jws:application/jose+json");
  }

  private static Holder identity(Holder issuer, Instant around) throws Exception {
    return TestCertificates.signer(
        issuer,
        around,
        TestCertificates.named(GeneralName.rfc822Name, SUBJECT),
        new Extension(
            new ASN1ObjectIdentifier("1.3.6.1.4.1.57264.1.1"), false, ISSUER.getBytes(UTF_8)));
  }
}
