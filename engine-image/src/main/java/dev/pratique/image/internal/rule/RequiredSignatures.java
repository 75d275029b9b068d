package dev.pratique.image.internal.rule;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.attestor.Attestors;
import dev.pratique.image.internal.attestor.Quorum;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.verify.AttestorCheck;
import dev.pratique.image.internal.verify.Evidence;
import dev.pratique.image.internal.verify.VerificationPlan;
import dev.pratique.image.spi.Verification;
import dev.pratique.internal.classic.model.AttestorSet;
import dev.pratique.internal.classic.model.ImageCheckSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The signatures and attestations that one entry of {@code verifyImages} wants, with its variables
 * substituted. Immutable.
 */
final class RequiredSignatures {
  /** An attestor, under the path that messages give it. */
  record Signer(String path, AttestorCheck check) {}

  record Attestation(String type, String name, List<Quorum<Signer>> quorums) {}

  private final ImageCheckSpec entry;
  private final String type;
  private final List<Quorum<Signer>> signatures;
  private final List<Attestation> attestations = new ArrayList<>();
  private final VerificationPlan plan;

  /** Reads an entry; the key tells it from all others, in the cache too. */
  RequiredSignatures(ImageCheckSpec entry, Object key) {
    this.entry = entry;
    this.type = type(entry);
    Optional<AttestorSet> deprecated = deprecatedSigner(entry).map(this::setOf);
    for (ImageCheckSpec.Attestation attestation : entry.attestations()) {
      attestations.add(attestation(attestation, deprecated));
    }
    // The deprecated fields name the signer of the attestations if there are any, else of the
    // image.
    this.signatures =
        quorums(
            plus(entry.attestors(), attestations.isEmpty() ? deprecated : Optional.empty()),
            "",
            "");
    this.plan = new VerificationPlan(key, this::ask);
  }

  static String type(ImageCheckSpec entry) {
    return entry.type().textOr(Attestors.COSIGN);
  }

  static boolean hasDeprecatedSigner(ImageCheckSpec entry) {
    return deprecatedSigner(entry).isPresent();
  }

  static boolean areIn(ImageCheckSpec entry) {
    return !entry.attestors().isEmpty()
        || !entry.attestations().isEmpty()
        || hasDeprecatedSigner(entry);
  }

  VerificationPlan plan() {
    return plan;
  }

  JsonNode credentials() {
    return entry.credentials().source().json();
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
                ImageException own = Evidence.problem(answers.apply(signer.check));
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
              if (!answers.apply(signer.check).statements().isEmpty()) {
                signed.add(signer.check.id());
              }
            });
        attested &=
            quorum.problem(
                    signer -> signed.contains(signer.check.id()) ? null : rejected("unsigned"))
                == null;
      }
    }
    return attested;
  }

  private Attestation attestation(
      ImageCheckSpec.Attestation attestation, Optional<AttestorSet> deprecated) {
    String predicateType = attestation.type().textOr(attestation.predicateType().text());
    List<AttestorSet> sets = plus(attestation.attestors(), deprecated);
    if (sets.isEmpty()) {
      sets = List.of(setOf(Json.shallowCopy(entry.source().json()).retain("roots")));
    }
    return new Attestation(
        predicateType,
        attestation.name().text(),
        predicateType.isEmpty()
            ? List.of()
            : quorums(sets, ".attestations[" + attestations.size() + "]", predicateType));
  }

  private List<Quorum<Signer>> quorums(
      List<AttestorSet> sets, String path, String attestationType) {
    List<Quorum<Signer>> quorums = new ArrayList<>();
    for (AttestorSet set : sets) {
      quorums.add(
          Quorum.parse(
              set,
              path + ".attestors[" + quorums.size() + "]",
              (place, attestor) -> signer(place, attestor, attestationType)));
    }
    return quorums;
  }

  private Signer signer(String place, AttestorSet.Attestor written, String attestationType) {
    ObjectNode definition = Json.shallowCopy(written.source().json());
    if (!written.repository().hasContent() && entry.repository().isPresent()) {
      definition.set("repository", entry.repository().json());
    }
    if (!written.annotations().isPresent() && entry.annotations().isPresent()) {
      definition.set("annotations", entry.annotations().json());
    }
    AttestorSet.Attestor attestor = AttestorSet.Attestor.at(written.source(), definition);
    String kind = Attestors.kind(attestor);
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
            definition,
            attestationType,
            () -> Attestors.ofEntry(attestor, type, entry.usesCosignOci11())));
  }

  private static List<AttestorSet> plus(List<AttestorSet> sets, Optional<AttestorSet> more) {
    return Stream.concat(sets.stream(), more.stream()).toList();
  }

  private AttestorSet setOf(JsonNode attestor) {
    Field source = entry.source();
    return new AttestorSet(
        source,
        source.rewritten(MissingNode.getInstance()),
        List.of(AttestorSet.Attestor.at(source, attestor)));
  }

  /** Returns the attestor that the entry's deprecated fields stand for. */
  private static Optional<JsonNode> deprecatedSigner(ImageCheckSpec entry) {
    ImageCheckSpec.DeprecatedSigner signer = entry.deprecatedSigner();
    ObjectNode attestor = Json.object();
    if (!signer.key().text().isEmpty()) {
      attestor.putObject("keys").put("publicKeys", signer.key().text());
    } else if (!(signer.issuer().text() + signer.subject().text()).isEmpty()) {
      ObjectNode keyless = attestor.putObject("keyless");
      Stream.of(signer.issuer(), signer.subject(), signer.roots(), signer.additionalExtensions())
          .filter(Field::isPresent)
          .forEach(field -> keyless.set(field.key(), field.json()));
    }
    return attestor.isEmpty() ? Optional.empty() : Optional.of(attestor);
  }
}
