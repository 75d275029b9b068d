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
import dev.pratique.internal.value.json.Json;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HexFormat;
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
  private static final String REVOCATION_LISTS = "2.5.29.31";
  private static final String AUTHORITY_ACCESS = "1.3.6.1.5.5.7.1.1";
  private static final String OCSP_IDENTIFIER_HEX = "06082b06010505073001";

  @Override
  public void verifySignature(Repository own, Digest digest, VerificationSources surroundings) {
    String artifact = own + "@" + digest;
    List<ImageException> problems = new ArrayList<>();
    Repository source = repository == null ? own : repository;
    for (OciManifest signature :
        surroundings.registry().referrers(source, digest, NotaryVerifier.ARTIFACT_TYPE::equals)) {
      try {
        verify(source, signature.onlyLayer(), digest, surroundings);
        return;
      } catch (ImageException e) {
        problems.add(
            e.prefixed("failed to verify signature with digest " + signature.digest() + ", "));
      }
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
  public List<JsonNode> verifyAttestations(
      Repository own, Digest digest, String type, VerificationSources surroundings) {
    Repository source = repository == null ? own : repository;
    List<JsonNode> statements = new ArrayList<>();
    ImageException problem = rejected("failed to fetch attestations of type " + type);
    for (OciManifest referrer : surroundings.registry().referrers(source, digest, type::equals)) {
      try {
        // An attestation that names no attestor asks only what is attached.
        if (!verifier.trusted().isEmpty()) {
          verifySignature(source, referrer.digest(), surroundings);
        }
      } catch (ImageException e) {
        if (!e.isRejection()) {
          throw e;
        }
        problem = e;
        continue;
      }
      statements.add(
          Json.object()
              .put("predicateType", type)
              .set("predicate", surroundings.registry().jsonContent(source, referrer)));
    }
    if (statements.isEmpty()) {
      throw problem;
    }
    return statements;
  }

  private void verify(
      Repository source, Descriptor layer, Digest digest, VerificationSources surroundings) {
    NotaryEnvelope envelope =
        NotaryEnvelope.parse(layer.mediaType(), surroundings.registry().blob(source, layer));
    NotaryVerifier.Verified verified = verifier.verify(envelope, digest, surroundings.now());
    if (!Annotations.areAmong(annotations, verified.annotations())) {
      throw Annotations.mismatch();
    }
    List<X509Certificate> path = verified.path();
    for (int i = 0; i + 1 < path.size(); i++) {
      if (isRevocable(path.get(i)) && surroundings.isRevoked(path.get(i), path.get(i + 1))) {
        throw rejected("certificate " + path.get(i).getSubjectX500Principal() + " is revoked");
      }
    }
  }

  private static boolean isRevocable(X509Certificate certificate) {
    byte[] access = certificate.getExtensionValue(AUTHORITY_ACCESS);
    return certificate.getExtensionValue(REVOCATION_LISTS) != null
        || (access != null && HexFormat.of().formatHex(access).contains(OCSP_IDENTIFIER_HEX));
  }
}
