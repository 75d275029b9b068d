package dev.pratique.image.internal.crypto;

import static dev.pratique.image.TestCertificates.authority;
import static dev.pratique.image.TestCertificates.critical;
import static dev.pratique.image.TestCertificates.issue;
import static dev.pratique.image.TestCertificates.named;
import static dev.pratique.image.TestCertificates.signer;
import static dev.pratique.image.TestCertificates.usage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.image.TestCertificates.Holder;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.junit.jupiter.api.Test;

class CertificateChainsTest {
  private final Instant now = Instant.now();

  private List<X509Certificate> validate(Holder leaf, Holder root, Holder... others) {
    return CertificateChains.validate(
        leaf.certificate(),
        Stream.of(others).map(Holder::certificate).toList(),
        List.of(root.certificate()),
        now,
        CertificateChains.CODE_SIGNING);
  }

  @Test
  void findsThePathAmongOtherCertificates() throws Exception {
    Holder root = authority("root", null);
    Holder middle = authority("middle", root);
    Holder leaf = signer(middle, now);
    assertThat(validate(leaf, root, authority("middle", null), middle))
        .containsExactly(leaf.certificate(), middle.certificate(), root.certificate());
    assertThat(validate(leaf, middle)).hasSize(2);
    assertThatThrownBy(() -> validate(leaf, authority("root", null), middle, root))
        .hasMessageEndingWith("unknown authority");
  }

  @Test
  void onlyAnAuthorityThatMayCanIssue() throws Exception {
    Holder root = authority("root", null);
    Holder leaf = signer(root, now);
    assertThatThrownBy(() -> validate(signer(leaf, now), root, leaf))
        .hasMessageEndingWith("unknown authority");
    assertThatThrownBy(() -> validate(signer(leaf, now), leaf))
        .hasMessageEndingWith("unknown authority");
    Holder flat =
        issue(
            "flat",
            null,
            now,
            Duration.ofDays(1),
            List.of(critical(Extension.basicConstraints, new BasicConstraints(0))));
    Holder middle = authority("middle", flat);
    assertThatThrownBy(() -> validate(signer(middle, now), flat, middle))
        .hasMessageEndingWith("unknown authority");
    Holder expired =
        issue(
            "old",
            null,
            now.minus(Duration.ofDays(9)),
            Duration.ofDays(1),
            List.of(critical(Extension.basicConstraints, new BasicConstraints(true))));
    assertThatThrownBy(() -> validate(signer(expired, now), expired))
        .hasMessageEndingWith("unknown authority");
  }

  @Test
  void heedsUsagesAndCriticalExtensions() throws Exception {
    Holder root = authority("root", null);
    Holder web = authority("web", root, usage(KeyPurposeId.id_kp_serverAuth));
    assertThatThrownBy(() -> validate(signer(web, now), root, web))
        .hasMessageEndingWith("incompatible key usage");
    assertThatThrownBy(
            () ->
                validate(
                    signer(
                        root, now, critical(new ASN1ObjectIdentifier("1.2.3.4"), DERNull.INSTANCE)),
                    root))
        .hasMessageContaining("invalid certificate chain");
  }

  @Test
  void heedsTheNameConstraintsOfTheRoot() throws Exception {
    GeneralSubtree[] permitted = {
      new GeneralSubtree(new GeneralName(GeneralName.rfc822Name, "example.com"))
    };
    Holder root =
        authority(
            "root",
            null,
            critical(Extension.nameConstraints, new NameConstraints(permitted, null)));
    assertThat(validate(signer(root, now, named(GeneralName.rfc822Name, "a@example.com")), root))
        .hasSize(2);
    assertThatThrownBy(
            () -> validate(signer(root, now, named(GeneralName.rfc822Name, "a@example.org")), root))
        .hasMessageContaining("name constraints");
  }
}
