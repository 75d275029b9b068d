package dev.pratique.image.internal.rule;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.attestor.Attestors;
import dev.pratique.image.internal.attestor.Quorum;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.verify.AttestorCheck;
import dev.pratique.image.internal.verify.Evidence;
import dev.pratique.image.internal.verify.VerificationPlan;
import dev.pratique.image.spi.Verification;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The signatures and attestations that one entry of {@code verifyImages} wants, with its variables
 * substituted. Immutable.
 */
final class RequiredSignatures {
  /** An attestor, under the path that messages give it. */
  record Signer(String path, AttestorCheck question) {}

  record Attestation(String type, String name, List<Quorum<Signer>> quorums) {}

  private final JsonNode entry;
  private final String type;
  private final List<Quorum<Signer>> signatures;
  private final List<Attestation> attestations = new ArrayList<>();
  private final VerificationPlan inquiry;

  /** Reads an entry; the key tells it from all other demands, in the cache too. */
  RequiredSignatures(JsonNode entry, Object key) {
    this.entry = entry;
    this.type = type(entry);
    Optional<JsonNode> older = olderAttestor(entry);
    for (JsonNode attestation : entry.path("attestations")) {
      attestations.add(attestation(attestation, older));
    }
    // The older fields name the signer of the attestations if there are any, else of the image.
    this.signatures =
        quorums(sets(entry, attestations.isEmpty() ? older : Optional.empty()), "", "");
    this.inquiry = new VerificationPlan(key, entry.path("imageRegistryCredentials"), this::ask);
  }

  static String type(JsonNode entry) {
    return Json.text(entry, "type").isEmpty() ? Attestors.COSIGN : Json.text(entry, "type");
  }

  static boolean hasOlderAttestor(JsonNode entry) {
    return olderAttestor(entry).isPresent();
  }

  static boolean areIn(JsonNode entry) {
    return !entry.path("attestors").isEmpty()
        || !entry.path("attestations").isEmpty()
        || hasOlderAttestor(entry);
  }

  VerificationPlan inquiry() {
    return inquiry;
  }

  boolean wantsSignatures() {
    return !signatures.isEmpty();
  }

  List<Attestation> attestations() {
    return attestations;
  }

  /** Returns why the signatures on the image itself do not suffice; null if they do. */
  @Nullable ImageException signatureProblem(Function<AttestorCheck, Verification> answers) {
    for (Quorum<Signer> quorum : signatures) {
      ImageException problem =
          quorum.problem(
              signer -> {
                ImageException own = Evidence.problem(answers.apply(signer.question));
                return own == null ? null : own.prefixed(signer.path + ": ");
              });
      if (problem != null) {
        return problem;
      }
    }
    return null;
  }

  // Which attestors count depends on conditions, which are judged later, so all are asked now.
  private boolean ask(Function<AttestorCheck, Verification> answers) {
    if (signatureProblem(answers) != null) {
      return false;
    }
    boolean attested = true;
    for (Attestation attestation : attestations) {
      for (Quorum<Signer> quorum : attestation.quorums) {
        Set<String> signed = new HashSet<>();
        quorum.forEach(
            signer -> {
              if (!answers.apply(signer.question).statements().isEmpty()) {
                signed.add(signer.question.id());
              }
            });
        attested &=
            quorum.problem(
                    signer -> signed.contains(signer.question.id()) ? null : rejected("unsigned"))
                == null;
      }
    }
    return attested;
  }

  private Attestation attestation(JsonNode attestation, Optional<JsonNode> older) {
    String predicateType =
        Json.text(attestation, Json.text(attestation, "type").isEmpty() ? "predicateType" : "type");
    List<JsonNode> sets = sets(attestation, older);
    return new Attestation(
        predicateType,
        Json.text(attestation, "name"),
        predicateType.isEmpty()
            ? List.of()
            : quorums(
                sets.isEmpty() ? List.of(setOf(anySigner())) : sets,
                ".attestations[" + attestations.size() + "]",
                predicateType));
  }

  private JsonNode anySigner() {
    return Json.shallowCopy(entry).retain("roots");
  }

  private List<Quorum<Signer>> quorums(List<JsonNode> sets, String path, String attestationType) {
    List<Quorum<Signer>> quorums = new ArrayList<>();
    for (JsonNode set : sets) {
      quorums.add(
          Quorum.parse(
              set,
              path + ".attestors[" + quorums.size() + "]",
              (place, attestor) -> signer(place, attestor, attestationType)));
    }
    return quorums;
  }

  private Signer signer(String place, JsonNode written, String attestationType) {
    ObjectNode attestor = Json.shallowCopy(written);
    if (Json.text(attestor, "repository").isEmpty() && entry.hasNonNull("repository")) {
      attestor.set("repository", entry.get("repository"));
    }
    if (!attestor.hasNonNull("annotations") && entry.hasNonNull("annotations")) {
      attestor.set("annotations", entry.get("annotations"));
    }
    String kind = Attestors.kind(attestor);
    boolean oci11 = entry.path("cosignOCI11").asBoolean();
    // Under an attestation, Kyverno's messages give every entry the number of the attestation.
    String path =
        attestationType.isEmpty() || place.contains(".attestor.")
            ? place
            : place.substring(0, place.lastIndexOf('[') + 1) + attestations.size() + "]";
    return new Signer(
        kind.isEmpty() || type.equals(Attestors.NOTARY) ? path : path + "." + kind,
        new AttestorCheck(
            place,
            type,
            attestor,
            attestationType,
            () -> Attestors.ofEntry(attestor, type, oci11)));
  }

  private static List<JsonNode> sets(JsonNode owner, Optional<JsonNode> older) {
    List<JsonNode> sets = new ArrayList<>();
    owner.path("attestors").forEach(sets::add);
    older.map(RequiredSignatures::setOf).ifPresent(sets::add);
    return sets;
  }

  private static JsonNode setOf(JsonNode attestor) {
    return Json.object().set("entries", Json.array().add(attestor));
  }

  private static Optional<JsonNode> olderAttestor(JsonNode entry) {
    ObjectNode attestor = Json.object();
    if (!Json.text(entry, "key").isEmpty()) {
      attestor.putObject("keys").set("publicKeys", entry.get("key"));
    } else if (!(Json.text(entry, "issuer") + Json.text(entry, "subject")).isEmpty()) {
      attestor.set(
          "keyless",
          Json.shallowCopy(entry).retain("issuer", "subject", "roots", "additionalExtensions"));
    }
    return attestor.isEmpty() ? Optional.empty() : Optional.of(attestor);
  }
}
