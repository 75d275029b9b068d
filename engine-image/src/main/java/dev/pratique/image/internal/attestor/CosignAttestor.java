package dev.pratique.image.internal.attestor;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.internal.sigstore.DsseEnvelope;
import dev.pratique.image.internal.sigstore.SignedEntity;
import dev.pratique.image.internal.sigstore.SigningCertificate;
import dev.pratique.image.internal.sigstore.SigstoreVerifier;
import dev.pratique.image.internal.sigstore.Statement;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Somebody who signs with cosign or another Sigstore client. Signer and annotations always have to
 * fit one and the same signature.
 *
 * @param refusesOtherSigners whether another identity's attestation of the wanted type is a failure
 */
public record CosignAttestor(
    CosignTrust trust, CosignStore store, JsonNode annotations, boolean refusesOtherSigners)
    implements Attestor {

  /** What a genuine signature says about the image. */
  private record Claim(
      Optional<SigningCertificate> signer, JsonNode annotations, @Nullable Statement statement) {
    boolean hasType(String type) {
      return statement != null && statement.predicateType().equals(type);
    }
  }

  @Override
  public void verifySignature(
      Repository repository, Digest digest, VerificationSources surroundings) {
    SigstoreVerifier verifier = trust.verifier(surroundings);
    RegistryReader registry = surroundings.registry();
    List<ImageException> problems = new ArrayList<>();
    List<Claim> claims = new ArrayList<>();
    for (CosignStore.Candidate candidate : store.find(registry, repository, digest, "sig")) {
      try {
        byte[] content = registry.blob(candidate.repository(), candidate.layer());
        SignedEntity entity = candidate.parse(content, digest, false);
        Optional<SigningCertificate> signer = verifier.verify(entity, surroundings.now());
        Claim claim =
            candidate.layout() == CosignStore.Layout.BUNDLE
                ? statementClaim(entity, signer, digest)
                : simpleClaim(content, signer, digest);
        if (trust.mismatch(signer).isEmpty() && hasAnnotations(claim)) {
          return;
        }
        claims.add(claim);
      } catch (ImageException e) {
        problems.add(e);
      }
    }
    if (problems.isEmpty() && claims.isEmpty() && !store.hasOnlyBundles()) {
      throw rejected("no signatures found");
    }
    throw claims.isEmpty() || !problems.stream().allMatch(ImageException::isRejection)
        ? noneMatch("signatures", problems)
        : whyUnwanted(claims);
  }

  @Override
  public List<JsonNode> verifyAttestations(
      Repository repository, Digest digest, String type, VerificationSources surroundings) {
    List<Claim> claims =
        attestations(repository, digest, type, surroundings).stream()
            .filter(claim -> claim.hasType(type))
            .toList();
    List<JsonNode> statements = new ArrayList<>();
    for (Claim claim : claims) {
      Optional<String> mismatch = trust.mismatch(claim.signer);
      if (mismatch.isPresent() && refusesOtherSigners) {
        throw rejected(mismatch.get());
      }
      if (mismatch.isEmpty() && hasAnnotations(claim)) {
        statements.add(requireNonNull(claim.statement).document());
      }
    }
    if (statements.isEmpty() && !claims.isEmpty()) {
      throw whyUnwanted(claims);
    }
    return statements;
  }

  private List<Claim> attestations(
      Repository repository, Digest digest, String type, VerificationSources surroundings) {
    SigstoreVerifier verifier = trust.verifier(surroundings);
    RegistryReader registry = surroundings.registry();
    List<ImageException> problems = new ArrayList<>();
    List<Claim> claims = new ArrayList<>();
    for (CosignStore.Candidate candidate : store.find(registry, repository, digest, "att")) {
      boolean wasRead = false;
      try {
        byte[] content = registry.blob(candidate.repository(), candidate.layer());
        wasRead = true;
        SignedEntity entity = candidate.parse(content, digest, true);
        claims.add(statementClaim(entity, verifier.verify(entity, surroundings.now()), digest));
      } catch (ImageException e) {
        // Every statement of the type has to meet the conditions, so none may go unread.
        if ((!wasRead || !e.isRejection())
            && (candidate.claimedType().isEmpty() || candidate.claimedType().equals(type))) {
          throw e;
        }
        problems.add(e);
      }
    }
    if (claims.isEmpty()) {
      throw noneMatch("attestations", problems);
    }
    return claims;
  }

  private static Claim simpleClaim(
      byte[] content, Optional<SigningCertificate> signer, Digest image) {
    JsonNode payload = Documents.object(content, "the signature's payload");
    String claimed = Json.text(payload.at("/critical/image"), "docker-manifest-digest");
    if (!claimed.equals(image.toString())) {
      throw rejected("invalid or missing digest in claim: " + claimed);
    }
    return new Claim(signer, payload.path("optional"), null);
  }

  private static Claim statementClaim(
      SignedEntity entity, Optional<SigningCertificate> signer, Digest image) {
    if (entity.content() instanceof DsseEnvelope envelope) {
      Statement statement = envelope.statementAbout(image);
      return new Claim(signer, statement.annotations(), statement);
    }
    // The other kind of bundle signs the manifest itself.
    return new Claim(signer, MissingNode.getInstance(), null);
  }

  private boolean hasAnnotations(Claim claim) {
    return Annotations.areAmong(annotations, claim.annotations);
  }

  private ImageException whyUnwanted(List<Claim> claims) {
    List<String> mismatches =
        claims.stream().flatMap(claim -> trust.mismatch(claim.signer).stream()).toList();
    return mismatches.size() == claims.size()
        ? rejected(String.join("; ", mismatches))
        : Annotations.mismatch();
  }

  private ImageException noneMatch(String what, List<ImageException> problems) {
    ImageException all = ImageException.joined(problems, "\n ");
    if (store.hasOnlyBundles()) {
      return all.prefixed(
          "sigstore bundle verification failed: no matching signatures found"
              + (problems.isEmpty() ? "" : ": "));
    }
    return all.prefixed("no matching " + what + ": ");
  }
}
