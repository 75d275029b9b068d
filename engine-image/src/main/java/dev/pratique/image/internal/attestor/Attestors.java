package dev.pratique.image.internal.attestor;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.notary.NotaryVerifier;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.internal.classic.model.AttestorSet;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads attestors from policies. Throws {@link ImageException} if their material is malformed. */
public final class Attestors {
  public static final String COSIGN = "Cosign";
  public static final String SIGSTORE_BUNDLE = "SigstoreBundle";
  public static final String NOTARY = "Notary";

  private static final String DEFAULT_HASH = "sha256";

  private Attestors() {}

  /** Returns {@code keys}, {@code certificates} or {@code keyless}; empty if the entry has none. */
  public static String kind(AttestorSet.Attestor entry) {
    return entry.keys().isPresent()
        ? "keys"
        : entry.certificates().isPresent()
            ? "certificates"
            : entry.keyless().isPresent() ? "keyless" : "";
  }

  /** Reads an element of a ClusterPolicy's {@code entries}. */
  public static Attestor ofEntry(AttestorSet.Attestor entry, String type, boolean oci11) {
    Repository repository = repository(entry.repository().text());
    if (type.equals(NOTARY)) {
      String pem =
          entry
              .certificates()
              .map(given -> given.cert().text() + "\n" + given.certChain().text())
              .orElse("");
      List<X509Certificate> trusted =
          kind(entry).isEmpty() ? List.of() : TrustBuilder.load("certificates", pem);
      return new NotaryAttestor(
          new NotaryVerifier(trusted, List.of()), repository, entry.annotations().json());
    }
    boolean bundles = type.equals(SIGSTORE_BUNDLE);
    CosignTrust trust = trust(entry, bundles);
    if (bundles
        && entry.keys().isEmpty()
        && entry.certificates().isEmpty()
        && trust.identities().stream().noneMatch(Identity::namesSubjectAndIssuer)) {
      throw rejected("a keyless attestor of a Sigstore bundle needs a subject and an issuer");
    }
    Set<CosignStore.Layout> layouts =
        oci11
            ? Set.of(CosignStore.Layout.TAG, CosignStore.Layout.REFERRER)
            : Set.of(CosignStore.Layout.TAG);
    return new CosignAttestor(
        trust,
        new CosignStore(bundles ? Set.of(CosignStore.Layout.BUNDLE) : layouts, repository, ""),
        entry.annotations().json(),
        !bundles);
  }

  /** Reads whom an element of a ClusterPolicy's {@code entries} trusts. */
  public static CosignTrust trust(AttestorSet.Attestor entry, boolean bundles) {
    TrustBuilder trust = new TrustBuilder();
    List<Identity> identities = List.of();
    if (entry.keys().isPresent()) {
      AttestorSet.Keys keys = entry.keys().get();
      trust.key(keyText(keys));
      logs(trust, keys.rekor(), keys.ctlog());
    } else if (entry.certificates().isPresent()) {
      AttestorSet.Certificates certificates = entry.certificates().get();
      trust.certificates(certificates.cert().text(), certificates.certChain().text());
      logs(trust, certificates.rekor(), certificates.ctlog());
    } else if (entry.keyless().isPresent()) {
      AttestorSet.Keyless keyless = entry.keyless().get();
      trust.roots(keyless.roots().text());
      logs(trust, keyless.rekor(), keyless.ctlog());
      identities = List.of(Identity.withWildcards(keyless));
    } else {
      // An attestation without attestors takes any logged signer under the entry's deprecated
      // `roots`.
      trust.roots(entry.source().get("roots").text());
      trust.transparencyLog(false, "", "");
    }
    // The CRD fills both fields with the default, so that says nothing about what the author wants.
    trust.hash(
        Stream.concat(
                entry.keys().map(AttestorSet.Keys::signatureAlgorithm).stream(),
                Stream.of(entry.signatureAlgorithm()))
            .map(Field::text)
            .filter(name -> !name.isEmpty() && !name.equals(DEFAULT_HASH))
            .findFirst()
            .orElse(bundles ? "" : DEFAULT_HASH));
    return trust.build(identities);
  }

  private static void logs(
      TrustBuilder trust, AttestorSet.Rekor rekor, AttestorSet.CertificateLog ctlog) {
    trust.transparencyLog(rekor.ignoresLog(), rekor.pubkey().text(), rekor.url().text());
    trust.certificateLog(ctlog.ignoresSct(), ctlog.pubkey().text());
    trust.timestampAuthority(ctlog.tsaCertChain().text());
  }

  /** Reads an attestor of an ImageValidatingPolicy, whose expressions have been replaced. */
  public static Attestor ofImageValidatingPolicy(JsonNode attestor) {
    if (attestor.hasNonNull("notary")) {
      String timestampRoots = Json.text(attestor.at("/notary/tsaCerts"), "value");
      return new NotaryAttestor(
          new NotaryVerifier(
              TrustBuilder.load("certs", Json.text(attestor.at("/notary/certs"), "value")),
              timestampRoots.isBlank() ? List.of() : TrustBuilder.load("tsaCerts", timestampRoots)),
          null,
          MissingNode.getInstance());
    }
    JsonNode cosign = attestor.path("cosign");
    JsonNode source = cosign.path("source");
    return new CosignAttestor(
        cosignTrust(cosign),
        new CosignStore(
            Set.of(CosignStore.Layout.TAG, CosignStore.Layout.BUNDLE),
            repository(Json.text(source, "repository")),
            Json.text(source, "tagPrefix")),
        cosign.path("annotations"),
        false);
  }

  private static CosignTrust cosignTrust(JsonNode cosign) {
    TrustBuilder trust = new TrustBuilder();
    List<Identity> identities = new ArrayList<>();
    if (cosign.hasNonNull("key")) {
      JsonNode key = cosign.get("key");
      trust.key(Json.text(key, Json.text(key, "data").isEmpty() ? "kms" : "data"));
      String hash = Json.text(key, "hashAlgorithm");
      trust.hash(hash.equals(DEFAULT_HASH) ? "" : hash);
    } else if (cosign.hasNonNull("certificate")) {
      trust.certificates(
          Json.text(cosign.at("/certificate/cert"), "value"),
          Json.text(cosign.at("/certificate/certChain"), "value"));
    } else if (cosign.hasNonNull("keyless")) {
      trust.roots(Json.text(cosign.get("keyless"), "roots"));
      JsonNode extensions = cosign.at("/keyless/additionalExtensions");
      cosign
          .at("/keyless/identities")
          .forEach(one -> identities.add(Identity.exact(one, extensions)));
      if (identities.isEmpty() && !extensions.isEmpty()) {
        identities.add(Identity.exact(Json.object(), extensions));
      }
    } else {
      throw rejected("the attestor has no key, certificate or keyless identity");
    }
    JsonNode logs = cosign.path("ctlog");
    trust.transparencyLog(
        logs.path("insecureIgnoreTlog").asBoolean(),
        Json.text(logs, "rekorPubKey"),
        Json.text(logs, "url"));
    trust.certificateLog(
        logs.path("insecureIgnoreSCT").asBoolean(), Json.text(logs, "ctLogPubKey"));
    trust.timestampAuthority(Json.text(logs, "tsaCertChain"));
    // An expression that gives nothing is an error, and no reason to trust the public root.
    if (cosign.path("trustedRoot").hasNonNull("value")) {
      trust.trustedRoot(Json.text(cosign.get("trustedRoot"), "value"));
    } else {
      JsonNode tuf = cosign.path("tuf");
      trust.tuf(
          Json.text(tuf, "mirror"),
          Json.text(tuf.path("root"), "data"),
          Json.text(tuf.path("root"), "path"));
    }
    return trust.build(List.copyOf(identities));
  }

  private static String keyText(AttestorSet.Keys keys) {
    return keys.publicKeys()
        .textOr(
            keys.secret()
                .map(secret -> "k8s://" + secret.namespace().text() + "/" + secret.name().text())
                .orElse(keys.kms().text()));
  }

  private static @Nullable Repository repository(String name) {
    return name.isEmpty() ? null : Repository.parse(name);
  }
}
