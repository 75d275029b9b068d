package dev.pratique.image.internal.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Certificate;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;

/** Issues code-signing certificates as Fulcio does, with a certificate log. Thread-safe. */
public final class CertificateAuthority {
  private static final String NAME = "In-memory authority";
  private static final ASN1ObjectIdentifier OIDC_ISSUER =
      new ASN1ObjectIdentifier("1.3.6.1.4.1.57264.1.1");
  private static final ASN1ObjectIdentifier SCT_LIST =
      new ASN1ObjectIdentifier("1.3.6.1.4.1.11129.2.4.2");
  private static final short PRECERTIFICATE_ENTRY = 1;
  private static final short ECDSA_WITH_SHA256 = 0x0403;

  private final SigningKey key = new SigningKey();
  private final SigningKey logKey = new SigningKey();
  private final byte[] root;

  public CertificateAuthority() {
    try {
      root =
          key.issue(
              key.certificate(NAME, NAME, SigningKey.LONG_AGO, SigningKey.FAR_OFF)
                  .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
                  .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a Sigstore trusted root of this authority and a transparency log. */
  public String trustedRoot(TransparencyLog log) {
    ObjectNode trust =
        Json.object().put("mediaType", "application/vnd.dev.sigstore.trustedroot+json;version=0.1");
    ObjectNode authority = trust.putArray("certificateAuthorities").addObject();
    authority
        .putObject("certChain")
        .putArray("certificates")
        .addObject()
        .put("rawBytes", base64(root));
    authority.putObject("validFor").put("start", SigningKey.LONG_AGO.toString());
    trust.putArray("tlogs").add(describe(log.key()));
    trust.putArray("ctlogs").add(describe(logKey));
    return JsonText.write(trust);
  }

  /** Returns a certificate for an OIDC identity, which lasts ten minutes. */
  byte[] issue(SigningKey holder, String subject, String issuer, Instant now) {
    int nameType =
        subject.contains("://") ? GeneralName.uniformResourceIdentifier : GeneralName.rfc822Name;
    try {
      X509v3CertificateBuilder certificate =
          forSigning(
                  holder.certificate(
                      NAME, "Signer", now.minusSeconds(1), now.plus(Duration.ofMinutes(10))))
              .addExtension(
                  Extension.subjectAlternativeName,
                  false,
                  new GeneralNames(new GeneralName(nameType, subject)))
              .addExtension(OIDC_ISSUER, false, issuer.getBytes(UTF_8));
      byte[] precertificate =
          Certificate.getInstance(key.issue(certificate)).getTBSCertificate().getEncoded();
      return key.issue(
          certificate.addExtension(
              SCT_LIST, false, new DEROctetString(timestamps(precertificate, now))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a lasting certificate that is its own root, as Notation's test keys have. */
  static byte[] selfSigned(SigningKey holder) {
    try {
      return holder.issue(
          forSigning(
              holder.certificate("Signer", "Signer", SigningKey.LONG_AGO, SigningKey.FAR_OFF)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static X509v3CertificateBuilder forSigning(X509v3CertificateBuilder certificate)
      throws IOException {
    return certificate
        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
        .addExtension(
            Extension.extendedKeyUsage,
            false,
            new ExtendedKeyUsage(KeyPurposeId.id_kp_codeSigning));
  }

  // A list of one signed certificate timestamp (RFC 6962, 3.2), with no extensions.
  private byte[] timestamps(byte[] precertificate, Instant now) {
    byte[] signature =
        logKey.sign(
            ByteBuffer.allocate(49 + precertificate.length)
                .putShort((short) 0)
                .putLong(now.toEpochMilli())
                .putShort(PRECERTIFICATE_ENTRY)
                .put(key.id())
                .put((byte) 0)
                .putShort((short) precertificate.length)
                .put(precertificate)
                .array());
    int length = 47 + signature.length;
    return ByteBuffer.allocate(4 + length)
        .putShort((short) (2 + length))
        .putShort((short) length)
        .put((byte) 0)
        .put(logKey.id())
        .putLong(now.toEpochMilli())
        .putShort((short) 0)
        .putShort(ECDSA_WITH_SHA256)
        .putShort((short) signature.length)
        .put(signature)
        .array();
  }

  private static JsonNode describe(SigningKey log) {
    ObjectNode entry = Json.object().put("hashAlgorithm", "SHA2_256");
    entry.putObject("logId").put("keyId", base64(log.id()));
    entry
        .putObject("publicKey")
        .put("rawBytes", base64(log.der()))
        .put("keyDetails", "PKIX_ECDSA_P256_SHA_256")
        .putObject("validFor")
        .put("start", SigningKey.LONG_AGO.toString());
    return entry;
  }
}
