package dev.pratique.image.internal.attestor;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.internal.sigstore.DsseEnvelope;
import dev.pratique.image.internal.sigstore.LogEntry;
import dev.pratique.image.internal.sigstore.SignedEntity;
import dev.pratique.image.internal.sigstore.SigningCertificate;
import dev.pratique.image.internal.sigstore.SigstoreVerifier;
import dev.pratique.image.internal.sigstore.Statement;
import dev.pratique.internal.value.json.Json;
import java.time.Instant;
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
      Optional<SigningCertificate> signer, JsonNode annotations, @Nullable Statement statement) {}

  @Override
  public void verifySignature(Repository repository, Digest digest, VerificationSources sources) {
    SigstoreVerifier verifier = trust.verifier(sources);
    List<ImageException> problems = new ArrayList<>();
    List<Claim> claims = new ArrayList<>();
    boolean isSigned = false;
    for (CosignStore.Candidate candidate :
        store.find(sources.registry(), repository, digest, "sig")) {
      if (isSigned) {
        sources.note(candidate.name(), "not examined, since one is enough");
        continue;
      }
      try {
        byte[] content = sources.registry().blob(candidate.repository(), candidate.layer());
        SignedEntity entity = candidate.parse(content, digest, false);
        SigstoreVerifier.Verified verified = verifier.verify(entity, sources.now());
        Claim claim =
            candidate.layout() == CosignStore.Layout.BUNDLE
                ? statementClaim(entity, verified.signer(), digest)
                : simpleClaim(content, verified.signer(), digest);
        isSigned = accepts(claim, verified, candidate, sources);
        claims.add(claim);
      } catch (ImageException e) {
        sources.note(candidate.name(), "not accepted: " + e.getMessage());
        problems.add(e);
      }
    }
    if (isSigned) {
      return;
    }
    if (problems.isEmpty() && claims.isEmpty() && !store.hasOnlyBundles()) {
      throw rejected("no signatures found");
    }
    throw claims.isEmpty() || !problems.stream().allMatch(ImageException::isRejection)
        ? noneMatch("signatures", problems)
        : whyUnwanted(claims);
  }

  @Override
  public List<Attested> verifyAttestations(
      Repository repository, Digest digest, String type, VerificationSources sources) {
    SigstoreVerifier verifier = trust.verifier(sources);
    List<ImageException> problems = new ArrayList<>();
    List<Claim> ofType = new ArrayList<>();
    List<Attested> accepted = new ArrayList<>();
    List<CosignStore.Candidate> candidates =
        store.find(sources.registry(), repository, digest, "att");
    // Cosign appends to a tag, so a layer without a time is at least as new as those before it.
    Instant time = Instant.EPOCH;
    for (CosignStore.Candidate candidate : candidates) {
      boolean wasRead = false;
      try {
        byte[] content = sources.registry().blob(candidate.repository(), candidate.layer());
        wasRead = true;
        SignedEntity entity = candidate.parse(content, digest, true);
        SigstoreVerifier.Verified verified = verifier.verify(entity, sources.now());
        Claim claim = statementClaim(entity, verified.signer(), digest);
        if (claim.statement == null || !claim.statement.predicateType().equals(type)) {
          sources.note(candidate.name(), "not of type " + type);
          continue;
        }
        ofType.add(claim);
        if (accepts(claim, verified, candidate, sources)) {
          time =
              verified
                  .signedAt()
                  .or(
                      () ->
                          entity.logEntries().stream()
                              .map(LogEntry::claimedTime)
                              .filter(Instant.EPOCH::isBefore)
                              .findFirst())
                  .or(candidate::created)
                  .orElse(time);
          accepted.add(new Attested(claim.statement.document(), time));
        }
      } catch (ImageException e) {
        sources.note(candidate.name(), "not accepted: " + e.getMessage());
        // Every statement of the type has to meet the conditions, so none may go unread.
        if ((!wasRead || !e.isRejection() || e.isPastLimit())
            && (candidate.claimedType().isEmpty() || candidate.claimedType().equals(type))) {
          throw e;
        }
        problems.add(e);
      }
    }
    if (problems.size() == candidates.size()) {
      throw noneMatch("attestations", problems);
    }
    Optional<String> stranger =
        ofType.stream().flatMap(claim -> trust.mismatch(claim.signer).stream()).findFirst();
    if (refusesOtherSigners && stranger.isPresent()) {
      throw rejected(stranger.get());
    }
    if (accepted.isEmpty() && !ofType.isEmpty()) {
      throw whyUnwanted(ofType);
    }
    return accepted;
  }

  /** Returns whether a genuine signature is the wanted signer's, with the wanted annotations. */
  private boolean accepts(
      Claim claim,
      SigstoreVerifier.Verified verified,
      CosignStore.Candidate candidate,
      VerificationSources sources) {
    Optional<String> objection = trust.mismatch(claim.signer);
    if (objection.isEmpty() && !Annotations.areAmong(annotations, claim.annotations)) {
      objection = Optional.of("it lacks the required annotations");
    }
    if (objection.isPresent()) {
      sources.note(candidate.name(), "not accepted: " + objection.get());
      return false;
    }
    sources.expireBy(verified.expiry());
    sources.note(
        candidate.name(),
        "accepted, signed by "
            + claim.signer.map(signer -> String.join(", ", signer.subjects())).orElse("the key")
            + verified.signedAt().map(time -> " at " + time).orElse(""));
    return true;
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
