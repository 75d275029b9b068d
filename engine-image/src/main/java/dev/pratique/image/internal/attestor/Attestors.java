package dev.pratique.image.internal.attestor;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.notary.NotaryVerifier;
import dev.pratique.image.internal.registry.Repository;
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
  private static final String PUBLIC_TUF_MIRROR = "https://tuf-repo-cdn.sigstore.dev";

  private Attestors() {}

  /** Returns {@code keys}, {@code certificates} or {@code keyless}; empty if the entry has none. */
  public static String kind(JsonNode entry) {
    return Stream.of("keys", "certificates", "keyless")
        .filter(entry::hasNonNull)
        .findFirst()
        .orElse("");
  }

  /** Reads an element of a ClusterPolicy's {@code entries}. */
  public static Attestor ofEntry(JsonNode entry, String type, boolean oci11) {
    Repository repository = repository(Json.text(entry, "repository"));
    if (type.equals(NOTARY)) {
      JsonNode certificates = entry.path("certificates");
      String pem = Json.text(certificates, "cert") + "\n" + Json.text(certificates, "certChain");
      List<X509Certificate> trusted =
          kind(entry).isEmpty() ? List.of() : TrustBuilder.load("certificates", pem);
      return new NotaryAttestor(
          new NotaryVerifier(trusted, List.of()), repository, entry.path("annotations"));
    }
    boolean bundles = type.equals(SIGSTORE_BUNDLE);
    CosignTrust trust = trust(entry, bundles);
    if (bundles
        && !entry.hasNonNull("keys")
        && !entry.hasNonNull("certificates")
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
        entry.path("annotations"),
        !bundles);
  }

  /** Reads whom an element of a ClusterPolicy's {@code entries} trusts. */
  public static CosignTrust trust(JsonNode entry, boolean bundles) {
    String kind = kind(entry);
    JsonNode fields = entry.path(kind);
    TrustBuilder trust = new TrustBuilder();
    switch (kind) {
      case "keys" -> trust.key(keyText(fields));
      case "certificates" ->
          trust.certificates(Json.text(fields, "cert"), Json.text(fields, "certChain"));
      default -> trust.roots(Json.text(kind.isEmpty() ? entry : fields, "roots"));
    }
    // The CRD fills both fields with the default, so that says nothing about what the author wants.
    trust.hash(
        Stream.of(Json.text(fields, "signatureAlgorithm"), Json.text(entry, "signatureAlgorithm"))
            .filter(name -> !name.isEmpty() && !name.equals(DEFAULT_HASH))
            .findFirst()
            .orElse(bundles ? "" : DEFAULT_HASH));
    JsonNode rekor = fields.path("rekor");
    JsonNode ctlog = fields.path("ctlog");
    trust.transparencyLog(rekor.path("ignoreTlog").asBoolean(), Json.text(rekor, "pubkey"));
    trust.certificateLog(
        kind.isEmpty() || ctlog.path("ignoreSCT").asBoolean(), Json.text(ctlog, "pubkey"));
    trust.timestampAuthority(Json.text(ctlog, "tsaCertChain"));
    return trust.build(
        kind.equals("keyless") ? List.of(Identity.withWildcards(fields)) : List.of(), false);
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
      cosign.at("/keyless/identities").forEach(one -> identities.add(Identity.exact(one)));
    } else {
      throw rejected("the attestor has no key, certificate or keyless identity");
    }
    JsonNode logs = cosign.path("ctlog");
    trust.transparencyLog(
        logs.path("insecureIgnoreTlog").asBoolean(), Json.text(logs, "rekorPubKey"));
    trust.certificateLog(
        logs.path("insecureIgnoreSCT").asBoolean(), Json.text(logs, "ctLogPubKey"));
    trust.timestampAuthority(Json.text(logs, "tsaCertChain"));
    String mirror = Json.text(cosign.path("tuf"), "mirror");
    return trust.build(
        List.copyOf(identities), !mirror.isEmpty() && !mirror.equals(PUBLIC_TUF_MIRROR));
  }

  private static String keyText(JsonNode keys) {
    if (!Json.text(keys, "publicKeys").isEmpty()) {
      return Json.text(keys, "publicKeys");
    }
    JsonNode secret = keys.path("secret");
    return secret.isObject()
        ? "k8s://" + Json.text(secret, "namespace") + "/" + Json.text(secret, "name")
        : Json.text(keys, "kms");
  }

  private static @Nullable Repository repository(String name) {
    return name.isEmpty() ? null : Repository.parse(name);
  }
}
