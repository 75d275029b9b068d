package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import dev.pratique.image.internal.crypto.Der;
import dev.pratique.image.internal.crypto.Hash;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1EncodableVector;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.ASN1TaggedObject;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.DERTaggedObject;
import org.bouncycastle.asn1.x509.Extension;

/** Checks the signed certificate timestamps (RFC 6962, 3.2) that a certificate embeds. */
final class CertificateTimestamps {
  private static final String SCT_LIST = "1.3.6.1.4.1.11129.2.4.2";
  private static final int EXTENSIONS_TAG = 3;
  private static final int LOG_ID_BYTES = 32;
  private static final short PRECERTIFICATE_ENTRY = 1;

  private CertificateTimestamps() {}

  /** Requires one timestamp from a trusted log. */
  static void verify(X509Certificate leaf, X509Certificate issuer, List<LogKey> logs) {
    byte[] extension = leaf.getExtensionValue(SCT_LIST);
    if (extension == null) {
      throw rejected(
          "certificate does not include required embedded SCT and no detached SCT was set");
    }
    boolean logged =
        Der.read(
            "SCT",
            () -> {
              byte[] entry = logEntry(leaf, issuer);
              ByteBuffer list = ByteBuffer.wrap(vector(ByteBuffer.wrap(octets(octets(extension)))));
              while (list.hasRemaining()) {
                if (isSigned(ByteBuffer.wrap(vector(list)), entry, logs)) {
                  return true;
                }
              }
              return false;
            });
    if (!logged) {
      throw rejected("the certificate has no valid SCT from a trusted log");
    }
  }

  private static boolean isSigned(ByteBuffer timestamp, byte[] entry, List<LogKey> logs) {
    byte version = timestamp.get();
    if (version != 0) {
      return false;
    }
    byte[] id = new byte[LOG_ID_BYTES];
    timestamp.get(id);
    long millis = timestamp.getLong();
    byte[] extensions = vector(timestamp);
    timestamp.getShort(); // The algorithm, which the log's key decides.
    byte[] signature = vector(timestamp);
    byte[] signed =
        ByteBuffer.allocate(14 + entry.length + extensions.length)
            .put(version)
            .put((byte) 0)
            .putLong(millis)
            .putShort(PRECERTIFICATE_ENTRY)
            .put(entry)
            .putShort((short) extensions.length)
            .put(extensions)
            .array();
    return logs.stream()
        .anyMatch(
            log ->
                log.serves(HexFormat.of().formatHex(id))
                    && log.validity().contains(Instant.ofEpochMilli(millis))
                    && log.signed(signed, signature));
  }

  // The log saw the certificate before the timestamps were added to it.
  private static byte[] logEntry(X509Certificate leaf, X509Certificate issuer)
      throws CertificateException, IOException {
    ASN1EncodableVector fields = new ASN1EncodableVector();
    for (ASN1Encodable field : ASN1Sequence.getInstance(leaf.getTBSCertificate())) {
      fields.add(
          field instanceof ASN1TaggedObject tagged && tagged.getTagNo() == EXTENSIONS_TAG
              ? new DERTaggedObject(EXTENSIONS_TAG, withoutTimestamps(tagged))
              : field);
    }
    byte[] precertificate = new DERSequence(fields).getEncoded(ASN1Encoding.DER);
    byte[] issuerHash = Hash.SHA256.of(issuer.getPublicKey().getEncoded());
    return ByteBuffer.allocate(issuerHash.length + 3 + precertificate.length)
        .put(issuerHash)
        .put((byte) (precertificate.length >> 16))
        .putShort((short) precertificate.length)
        .put(precertificate)
        .array();
  }

  private static DERSequence withoutTimestamps(ASN1TaggedObject extensions) {
    ASN1EncodableVector kept = new ASN1EncodableVector();
    for (ASN1Encodable extension : ASN1Sequence.getInstance(extensions, true)) {
      if (!Extension.getInstance(extension).getExtnId().getId().equals(SCT_LIST)) {
        kept.add(extension);
      }
    }
    return new DERSequence(kept);
  }

  private static byte[] octets(byte[] der) {
    return ASN1OctetString.getInstance(der).getOctets();
  }

  private static byte[] vector(ByteBuffer buffer) {
    byte[] content = new byte[Short.toUnsignedInt(buffer.getShort())];
    buffer.get(content);
    return content;
  }
}
