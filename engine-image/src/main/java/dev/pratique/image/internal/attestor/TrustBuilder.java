package dev.pratique.image.internal.attestor;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.Hash;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.sigstore.Authority;
import dev.pratique.image.internal.sigstore.LogKey;
import dev.pratique.image.internal.sigstore.SigstoreVerifier;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import dev.pratique.image.spi.TufRepository;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts a {@link CosignTrust} together from the texts in a policy. An empty text sets nothing. */
final class TrustBuilder {
  private static final int MAX_ROOT_BYTES = 1 << 20;

  private final Set<SigstoreVerifier.Proof> required = new HashSet<>();
  private @Nullable PublicKey key;
  private String keyUri = "";
  private String logAddress = "";
  private @Nullable TrustMaterial root;
  private TufRepository tuf = TufRepository.DEFAULT;
  private @Nullable X509Certificate pinned;
  private @Nullable Hash hash;
  private List<Authority> authorities = List.of();
  private List<LogKey> transparencyLogs = List.of();
  private List<LogKey> certificateLogs = List.of();
  private List<Authority> timestampAuthorities = List.of();

  /** Takes a key in PEM, or its URI. */
  void key(String text) {
    if (text.isBlank()) {
      throw rejected("the attestor's public key is empty");
    }
    if (!text.contains("-----BEGIN") && text.contains("://")) {
      keyUri = text.strip();
    } else {
      key = loading("public key from PEM", () -> Pem.publicKeys(text).get(0));
    }
  }

  void certificates(String certificate, String chain) {
    if (certificate.isBlank()) {
      authorities = List.of(Authority.ofRoots(load("certificates", chain)));
    } else if (chain.isBlank()) {
      key = load("certificate", certificate).get(0).getPublicKey();
    } else {
      pinned = load("certificate", certificate).get(0);
      authorities = List.of(Authority.ofChain(load("certificate chain", chain)));
    }
  }

  void roots(String pem) {
    if (!pem.isBlank()) {
      authorities = List.of(Authority.ofRoots(load("Root certificates", pem)));
    }
  }

  void hash(String name) {
    // The CRDs fill in sha256, but a key in a key service signs with the hash that it was made for.
    boolean isManaged = !keyUri.isEmpty() && !keyUri.startsWith("k8s://");
    if (!name.isEmpty() && !(isManaged && name.equals("sha256"))) {
      hash = loading("the signature algorithm", () -> Hash.named(name));
    }
  }

  void trustedRoot(String json) {
    byte[] content = json.getBytes(UTF_8);
    if (content.length > MAX_ROOT_BYTES) {
      throw rejected("`trustedRoot` is larger than " + MAX_ROOT_BYTES + " bytes");
    }
    root = loading("`trustedRoot`", () -> TrustMaterial.parse(content));
  }

  void tuf(String mirror, String base64Root, String rootLocation) {
    String json =
        loading(
            "`tuf.root.data`", () -> new String(Documents.base64(base64Root.strip(), "it"), UTF_8));
    tuf = TufRepository.of(CharMatcher.is('/').trimTrailingFrom(mirror), json, rootLocation);
  }

  void transparencyLog(boolean ignored, String pem, String address) {
    logAddress = address;
    if (!ignored) {
      required.add(SigstoreVerifier.Proof.TRANSPARENCY_LOG);
      transparencyLogs = logKeys("Rekor public keys", pem);
    }
  }

  void certificateLog(boolean ignored, String pem) {
    if (!ignored) {
      required.add(SigstoreVerifier.Proof.CERTIFICATE_LOG);
      certificateLogs = logKeys("CTLogs public keys", pem);
    }
  }

  void timestampAuthority(String pem) {
    if (!pem.isBlank()) {
      required.add(SigstoreVerifier.Proof.TIMESTAMP);
      timestampAuthorities =
          List.of(loading("TSA certificates", () -> Authority.ofSelfSigned(Pem.certificates(pem))));
    }
  }

  CosignTrust build(List<Identity> identities) {
    return new CosignTrust(
        key,
        keyUri,
        pinned,
        hash,
        new TrustMaterial(authorities, transparencyLogs, certificateLogs, timestampAuthorities),
        Set.copyOf(required),
        identities,
        root,
        tuf,
        logAddress);
  }

  /** Reads PEM, which Kyverno also takes in base64. */
  static List<X509Certificate> load(String what, String text) {
    return loading(
        what,
        () ->
            Pem.certificates(
                text.strip().startsWith("LS0tLS1")
                    ? new String(Documents.base64(text.strip(), "the text"), UTF_8)
                    : text));
  }

  private static List<LogKey> logKeys(String what, String pem) {
    return pem.isBlank() ? List.of() : loading(what, () -> LogKey.fromPem(pem));
  }

  private static <T> T loading(String what, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (ImageException e) {
      throw e.prefixed("failed to load " + what + ": ");
    }
  }
}
