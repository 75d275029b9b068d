package dev.pratique.image.internal.revocation;

import static dev.pratique.image.TestCertificates.authority;
import static dev.pratique.image.TestCertificates.critical;
import static dev.pratique.image.TestCertificates.signer;
import static dev.pratique.image.TestCertificates.usage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.image.TestCertificates;
import dev.pratique.image.TestCertificates.Holder;
import dev.pratique.image.internal.crypto.ImageException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.ocsp.OCSPObjectIdentifiers;
import org.bouncycastle.asn1.x509.AccessDescription;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.DistributionPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v2CRLBuilder;
import org.bouncycastle.cert.ocsp.BasicOCSPRespBuilder;
import org.bouncycastle.cert.ocsp.CertificateID;
import org.bouncycastle.cert.ocsp.CertificateStatus;
import org.bouncycastle.cert.ocsp.OCSPRespBuilder;
import org.bouncycastle.cert.ocsp.RespID;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.operator.jcajce.JcaDigestCalculatorProviderBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Delta lists, and responders whose own certificates can be revoked. */
class RevocationTest {
  private final Instant now = Instant.now();
  private final Map<String, byte[]> byHost = new HashMap<>();
  private Holder root;
  private Holder leaf;

  @BeforeEach
  void issue() throws Exception {
    root = authority("root", null);
    leaf = signer(root, now, pointing(Extension.cRLDistributionPoints, "http://base.example"));
  }

  private boolean isRevoked() {
    return Revocation.isRevoked(
        leaf.certificate(),
        root.certificate(),
        now,
        (address, maxBytes, patience) -> {
          byte[] body = byHost.get(URI.create(address).getHost());
          if (body == null) {
            throw ImageException.unanswered("it is down");
          }
          return body;
        });
  }

  private static GeneralName address(String url) {
    return new GeneralName(GeneralName.uniformResourceIdentifier, url);
  }

  private static Extension pointing(ASN1ObjectIdentifier name, String url) throws Exception {
    var point =
        new DistributionPoint(
            new DistributionPointName(new GeneralNames(address(url))), null, null);
    return Extension.create(name, false, new CRLDistPoint(new DistributionPoint[] {point}));
  }

  private static ContentSigner signing(Holder holder) throws Exception {
    return new JcaContentSignerBuilder("SHA256withECDSA").build(holder.keys().getPrivate());
  }

  private byte[] list(Map<Holder, Integer> reasons, Extension... extensions) throws Exception {
    var list = new JcaX509v2CRLBuilder(root.certificate(), Date.from(now));
    list.setNextUpdate(Date.from(now.plusSeconds(600)));
    list.addExtension(Extension.cRLNumber, false, new ASN1Integer(2));
    for (Extension extension : extensions) {
      list.addExtension(extension);
    }
    reasons.forEach(
        (holder, reason) ->
            list.addCRLEntry(holder.certificate().getSerialNumber(), Date.from(now), reason));
    return list.build(signing(root)).getEncoded();
  }

  private void publishDelta(int base, Map<Holder, Integer> reasons) throws Exception {
    byHost.put(
        "delta.example",
        list(reasons, critical(Extension.deltaCRLIndicator, new ASN1Integer(base))));
  }

  /** Makes a signer that names only a responder, and has that call it good. */
  private Holder responder(Extension... more) throws Exception {
    var access =
        new AuthorityInformationAccess(
            AccessDescription.id_ad_ocsp, address("http://ocsp.example"));
    leaf = signer(root, now, Extension.create(Extension.authorityInfoAccess, false, access));
    List<Extension> extensions = new ArrayList<>(List.of(more));
    extensions.add(usage(KeyPurposeId.id_kp_OCSPSigning));
    extensions.add(pointing(Extension.cRLDistributionPoints, "http://base.example"));
    Holder responder =
        TestCertificates.issue("responder", root, now, Duration.ofDays(1), extensions);
    var own = new X509CertificateHolder(responder.der());
    var id =
        new CertificateID(
            new JcaDigestCalculatorProviderBuilder().build().get(CertificateID.HASH_SHA1),
            new X509CertificateHolder(root.der()),
            leaf.certificate().getSerialNumber());
    var answer =
        new BasicOCSPRespBuilder(new RespID(own.getSubject()))
            .addResponse(
                id, CertificateStatus.GOOD, Date.from(now), Date.from(now.plusSeconds(600)))
            .build(signing(responder), new X509CertificateHolder[] {own}, Date.from(now));
    byHost.put(
        "ocsp.example",
        new OCSPRespBuilder().build(OCSPRespBuilder.SUCCESSFUL, answer).getEncoded());
    return responder;
  }

  @Test
  void aDeltaListRevokesAndLiftsAHold() throws Exception {
    Extension delta = pointing(Extension.freshestCRL, "http://delta.example");
    byHost.put("base.example", list(Map.of(), delta));
    publishDelta(2, Map.of());
    assertThat(isRevoked()).isFalse();
    publishDelta(2, Map.of(leaf, CRLReason.keyCompromise));
    assertThat(isRevoked()).isTrue();

    byHost.put("base.example", list(Map.of(leaf, CRLReason.certificateHold), delta));
    publishDelta(2, Map.of());
    assertThat(isRevoked()).isTrue();
    publishDelta(2, Map.of(leaf, CRLReason.removeFromCRL));
    assertThat(isRevoked()).isFalse();
  }

  @Test
  void aListClearsNothingWithoutItsDeltaList() throws Exception {
    byHost.put(
        "base.example", list(Map.of(), pointing(Extension.freshestCRL, "http://delta.example")));
    assertThatThrownBy(this::isRevoked).hasMessageEndingWith("it is down");
    publishDelta(3, Map.of());
    assertThatThrownBy(this::isRevoked).hasMessageEndingWith("belongs to another version");

    byHost.put(
        "base.example", list(Map.of(), pointing(Extension.freshestCRL, "ldap://delta.example")));
    assertThatThrownBy(this::isRevoked).hasMessageEndingWith("has no HTTP address");
  }

  @Test
  void aResponderCountsOnlyWhileItsListClearsIt() throws Exception {
    Holder responder = responder();
    assertThatThrownBy(this::isRevoked).hasMessageEndingWith("it is down");
    byHost.put("base.example", list(Map.of()));
    assertThat(isRevoked()).isFalse();
    byHost.put("base.example", list(Map.of(responder, CRLReason.keyCompromise)));
    assertThatThrownBy(this::isRevoked).hasMessageEndingWith("its own certificate is revoked");
  }

  @Test
  void aResponderThatIsExemptNeedsNoList() throws Exception {
    responder(
        Extension.create(OCSPObjectIdentifiers.id_pkix_ocsp_nocheck, false, DERNull.INSTANCE));

    assertThat(isRevoked()).isFalse();
  }
}
