package dev.pratique.image.internal.attestor;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.notary.NotaryEnvelope;
import dev.pratique.image.internal.notary.NotaryVerifier;
import dev.pratique.image.internal.registry.Descriptor;
import dev.pratique.image.internal.registry.OciManifest;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.internal.revocation.Revocation;
import dev.pratique.internal.value.json.Json;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Somebody who signs with Notation. An attestation is a referrer with a signature of its own.
 *
 * @param repository the repository that holds the signatures; null for the image's own
 */
record NotaryAttestor(
    NotaryVerifier verifier, @Nullable Repository repository, JsonNode annotations)
    implements Attestor {

  @Override
  public void verifySignature(Repository own, Digest digest, VerificationSources sources) {
    signingTime(own, digest, sources);
  }

  /** Returns when the first signature that holds up was made, or throws if there is none. */
  private Instant signingTime(Repository own, Digest digest, VerificationSources sources) {
    String artifact = own + "@" + digest;
    List<ImageException> problems = new ArrayList<>();
    Repository source = repository == null ? own : repository;
    Instant signedAt = null;
    for (OciManifest signature :
        sources.registry().referrers(source, digest, NotaryVerifier.ARTIFACT_TYPE::equals)) {
      String name = "notary " + signature.digest();
      if (signedAt != null) {
        sources.note(name, "not examined, since one is enough");
        continue;
      }
      try {
        NotaryVerifier.Verified verified = verify(source, signature.onlyLayer(), digest, sources);
        sources.note(
            name, "accepted, signed by " + verified.path().get(0).getSubjectX500Principal());
        signedAt = verified.signedAt();
      } catch (ImageException e) {
        sources.note(name, "not accepted: " + e.getMessage());
        problems.add(
            e.prefixed("failed to verify signature with digest " + signature.digest() + ", "));
      }
    }
    if (signedAt != null) {
      return signedAt;
    }
    throw problems.isEmpty()
        ? rejected(
            "failed to verify "
                + artifact
                + ": no signature is associated with \""
                + artifact
                + "\", make sure the artifact was signed successfully")
        : ImageException.joined(problems, "\n")
            .prefixed("failed to verify " + artifact + ": signature verification failed\n");
  }

  @Override
  public List<Attested> verifyAttestations(
      Repository own, Digest digest, String type, VerificationSources sources) {
    Repository source = repository == null ? own : repository;
    List<Attested> statements = new ArrayList<>();
    ImageException problem = rejected("failed to fetch attestations of type " + type);
    for (OciManifest referrer : sources.registry().referrers(source, digest, type::equals)) {
      Instant time;
      try { // An attestation that names no attestor asks only what is attached.
        time =
            verifier.trusted().isEmpty()
                ? referrer.created().orElse(Instant.EPOCH)
                : signingTime(source, referrer.digest(), sources);
      } catch (ImageException e) {
        if (!e.isRejection()) {
          throw e;
        }
        problem = e;
        continue;
      }
      statements.add(
          new Attested(
              Json.object()
                  .put("predicateType", type)
                  .set("predicate", sources.registry().jsonContent(source, referrer)),
              time));
    }
    if (statements.isEmpty()) {
      throw problem;
    }
    return statements;
  }

  private NotaryVerifier.Verified verify(
      Repository source, Descriptor layer, Digest digest, VerificationSources sources) {
    NotaryEnvelope envelope =
        NotaryEnvelope.parse(layer.mediaType(), sources.registry().blob(source, layer));
    NotaryVerifier.Verified verified = verifier.verify(envelope, digest, sources.now());
    if (!Annotations.areAmong(annotations, verified.annotations())) {
      throw Annotations.mismatch();
    }
    requireUnrevoked(verified.path(), sources);
    requireUnrevoked(verified.timestampPath(), sources);
    sources.expireBy(verified.expiry());
    return verified;
  }

  private static void requireUnrevoked(List<X509Certificate> path, VerificationSources sources) {
    for (int i = 0; i + 1 < path.size(); i++) {
      if (Revocation.isCheckable(path.get(i)) && sources.isRevoked(path.get(i), path.get(i + 1))) {
        throw rejected("certificate " + path.get(i).getSubjectX500Principal() + " is revoked");
      }
    }
  }
}
