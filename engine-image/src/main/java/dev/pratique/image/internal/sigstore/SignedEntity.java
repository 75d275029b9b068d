package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.image.internal.crypto.CertificateChains;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.Pem;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;

/**
 * A signature with everything that vouches for it, whichever format it came in.
 *
 * @param certificates the signer's first; none for a bare key
 * @param timestamps RFC 3161 timestamps on the signature, in DER
 */
public record SignedEntity(
    SignedContent content,
    List<X509Certificate> certificates,
    List<LogEntry> logEntries,
    List<byte[]> timestamps) {

  /**
   * Reads what cosign keeps beside a signature outside a bundle. Each part may be empty.
   *
   * @param certificate in PEM
   * @param chain in PEM
   * @param logEntry the JSON of a signed entry timestamp
   * @param timestamp the JSON around an RFC 3161 timestamp
   */
  public static SignedEntity ofCosign(
      SignedContent content, String certificate, String chain, String logEntry, String timestamp) {
    List<X509Certificate> certificates = new ArrayList<>();
    if (!certificate.isBlank()) {
      certificates.add(certificates(certificate).get(0));
      if (!chain.isBlank()) {
        certificates.addAll(certificates(chain));
      }
    }
    return new SignedEntity(
        content,
        certificates,
        logEntry.isBlank()
            ? List.of()
            : List.of(
                LogEntry.fromCosign(Documents.object(logEntry.getBytes(UTF_8), "the log entry"))),
        timestamp.isBlank()
            ? List.of()
            : List.of(
                Documents.binary(
                    Documents.object(timestamp.getBytes(UTF_8), "the timestamp"),
                    "SignedRFC3161Timestamp")));
  }

  private static List<X509Certificate> certificates(String pem) {
    if (Pem.blocks(pem, "CERTIFICATE").size() > CertificateChains.MAX_LENGTH) {
      throw rejected("the certificate chain is longer than " + CertificateChains.MAX_LENGTH);
    }
    return Pem.certificates(pem);
  }
}
