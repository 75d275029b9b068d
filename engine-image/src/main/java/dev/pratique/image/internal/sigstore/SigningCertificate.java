package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pratique.image.internal.crypto.Der;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.ASN1UTF8String;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.OtherName;

/** Who a certificate says the signer is, in the fields that Fulcio writes. */
public record SigningCertificate(X509Certificate certificate) {
  private static final String FULCIO = "1.3.6.1.4.1.57264.1.";
  private static final String ALTERNATIVE_NAMES = "2.5.29.17";
  private static final String USERNAME = FULCIO + 7;

  /** The names of Fulcio's first extensions, which hold bare text where later ones hold DER. */
  private static final List<String> NAMED_EXTENSIONS =
      List.of(
          "oidcIssuer",
          "githubWorkflowTrigger",
          "githubWorkflowSha",
          "githubWorkflowName",
          "githubWorkflowRepository",
          "githubWorkflowRef");

  /** Returns the subject's alternative names. */
  public List<String> subjects() {
    byte[] extension = certificate.getExtensionValue(ALTERNATIVE_NAMES);
    if (extension == null) {
      return List.of();
    }
    return Der.read(
        "subject alternative name",
        () ->
            Arrays.stream(GeneralNames.getInstance(octets(extension)).getNames())
                .flatMap(name -> text(name).stream())
                .toList());
  }

  /** Returns the OIDC issuer; empty if there is none. */
  public String issuer() {
    String issuer = fulcioExtension(8);
    return issuer.isEmpty() ? fulcioExtension(1) : issuer;
  }

  /** Returns a Fulcio extension by name or object identifier; empty if it is not there. */
  public String extension(String key) {
    int number = NAMED_EXTENSIONS.indexOf(key) + 1;
    for (int known = 1; number == 0 && known < 100; known++) {
      number = key.equals(FULCIO + known) ? known : 0;
    }
    if (number == 0) {
      throw rejected("invalid certificate extension " + key);
    }
    return number == 1 ? issuer() : fulcioExtension(number);
  }

  private String fulcioExtension(int number) {
    byte[] extension = certificate.getExtensionValue(FULCIO + number);
    if (extension == null) {
      return "";
    }
    return Der.read(
        "certificate extension",
        () ->
            number <= NAMED_EXTENSIONS.size()
                ? new String(octets(extension), UTF_8)
                : ASN1UTF8String.getInstance(octets(extension)).getString());
  }

  private static Optional<String> text(GeneralName name) {
    return switch (name.getTagNo()) {
      case GeneralName.rfc822Name, GeneralName.dNSName, GeneralName.uniformResourceIdentifier ->
          Optional.of(((ASN1String) name.getName()).getString());
      case GeneralName.otherName ->
          Optional.of(OtherName.getInstance(name.getName()))
              .filter(other -> other.getTypeID().getId().equals(USERNAME))
              .map(other -> ((ASN1String) other.getValue()).getString());
      default -> Optional.empty();
    };
  }

  private static byte[] octets(byte[] der) {
    return ASN1OctetString.getInstance(der).getOctets();
  }
}
