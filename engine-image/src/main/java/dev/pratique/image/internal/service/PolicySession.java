package dev.pratique.image.internal.service;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Status;
import dev.pratique.image.internal.attestor.Attestors;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.host.RegistryAccess;
import dev.pratique.image.internal.host.Requester;
import dev.pratique.image.internal.registry.OciManifest;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.internal.verify.AttestorCheck;
import dev.pratique.image.internal.verify.Evidence;
import dev.pratique.image.internal.verify.ImageData;
import dev.pratique.image.internal.verify.ImageVerifier;
import dev.pratique.image.internal.verify.VerificationPlan;
import dev.pratique.image.spi.Verification;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.image.ImageSession;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The image work of one CEL policy for one request. Not thread-safe. */
final class PolicySession implements ImageSession {
  private record Asked(String image, JsonNode attestor, String attestationType) {}

  private record Attached(String image, String attestationType, boolean isReferrer) {}

  private record Payload(JsonNode content, Instant signedAt) {}

  private final ImageVerifier verifier;
  private final Map<String, JsonNode> givenData;
  private final String defaultRegistry;
  private final Object policy;
  private final Environment environment;
  private final Requester requester;
  private final Map<String, ImageReference> resolved = new HashMap<>();
  private final Map<Asked, Supplier<Evidence>> verifications = new HashMap<>();
  private final Map<Attached, Payload> payloads = new HashMap<>();
  private final Map<String, JsonNode> data = new HashMap<>();

  PolicySession(
      ImageVerifier verifier,
      Map<String, JsonNode> givenData,
      Object policy,
      RegistryAccess access,
      Environment environment) {
    this.verifier = verifier;
    this.givenData = givenData;
    this.defaultRegistry = environment.settings().defaultRegistry();
    this.policy = policy;
    this.environment = environment;
    this.requester = Requester.of(access, environment);
  }

  @Override
  public JsonNode imageData(String image) {
    environment.requireDataSources();
    return Optional.ofNullable(givenData.get(image))
        .orElseGet(() -> data.computeIfAbsent(image, key -> answered(() -> fetchData(image))));
  }

  @Override
  public String resolveDigest(String image) {
    ImageReference known = reference(image);
    if (known.digest().isEmpty()) {
      settle(
          image,
          verifier
              .start(VerificationPlan.DIGEST_ONLY, known, ImageVerifier.Caching.NONE, requester)
              .get());
    }
    return reference(image).digest();
  }

  @Override
  public void prefetch(List<String> images, List<JsonNode> attestors) {
    for (String image : images) {
      for (JsonNode attestor : attestors) {
        try {
          verifications.computeIfAbsent(new Asked(image, attestor, ""), this::start);
        } catch (EvaluationException e) {
          // Asking about this image reports it.
        }
      }
    }
  }

  @Override
  public Optional<String> verifySignature(String image, JsonNode attestor) {
    Verification answer = answer(new Asked(image, attestor, ""));
    return answer.status() == Status.PASS ? Optional.empty() : Optional.of(answer.reason());
  }

  @Override
  public Optional<String> verifyAttestation(String image, JsonNode attestation, JsonNode attestor) {
    String type = AttestationTypes.of(attestation);
    boolean isReferrer = attestation.hasNonNull("referrer");
    if (isReferrer != attestor.hasNonNull("notary")) {
      return Optional.of("a `referrer` needs a Notary attestor, and `intoto` a Cosign attestor");
    }
    Verification answer = answer(new Asked(image, attestor, type));
    if (answer.status() != Status.PASS) {
      return Optional.of(answer.reason());
    }
    for (JsonNode statement : answer.statements()) {
      if (Json.text(statement, "predicateType").equals(type)) {
        payloads.merge(
            new Attached(image, type, isReferrer),
            new Payload(isReferrer ? statement.path("predicate") : statement, answer.signedAt()),
            (known, found) -> found.signedAt.isAfter(known.signedAt) ? found : known);
        return Optional.empty();
      }
    }
    return Optional.of("required predicate type " + type + " not found");
  }

  @Override
  public JsonNode payload(String image, JsonNode attestation) {
    String type = AttestationTypes.of(attestation);
    Payload verified = payloads.get(new Attached(image, type, attestation.hasNonNull("referrer")));
    if (verified != null) {
      return verified.content;
    }
    if (!attestation.hasNonNull("referrer")) {
      throw new EvaluationException(
          "intoto attestation payload cannot be fetch before verifying intoto attestation");
    }
    Digest digest = answered(() -> Digest.parse(resolveDigest(image)));
    Repository repository = Repository.of(reference(image));
    return answered(
        () ->
            verifier.read(
                List.of(repository, digest, type),
                requester,
                JsonNode.class,
                sources -> newestReferrer(sources.registry(), repository, digest, type)));
  }

  private Verification answer(Asked asked) {
    Evidence evidence = verifications.computeIfAbsent(asked, this::start).get();
    if (!settle(asked.image, evidence)) {
      verifications.put(asked, start(asked));
      return answer(asked);
    }
    evidence.explain(reference(asked.image), environment.trace());
    Verification answer = evidence.answers().values().iterator().next();
    if (answer.status() == Status.ERROR) {
      throw new EvaluationException(answer.reason());
    }
    return answer;
  }

  /** Fixes the image's digest, and returns false if the evidence is about another. */
  private boolean settle(String image, Evidence evidence) {
    if (evidence.digest() == null) {
      throw new EvaluationException(requireNonNull(evidence.unresolved()).getMessage());
    }
    String digest = evidence.digest().toString();
    if (reference(image).digest().isEmpty()) {
      resolved.put(image, reference(image).withDigest(digest));
    }
    return reference(image).digest().equals(digest);
  }

  private Supplier<Evidence> start(Asked asked) {
    JsonNode attestor = asked.attestor;
    AttestorCheck check =
        new AttestorCheck(
            Json.text(attestor, "name"),
            attestor.hasNonNull("notary") ? Attestors.NOTARY : Attestors.COSIGN,
            attestor,
            asked.attestationType,
            () -> Attestors.ofImageValidatingPolicy(attestor));
    VerificationPlan plan =
        new VerificationPlan(
            // A digest stands in for the attestor, whose keys would count against no bound in the
            // cache.
            List.of(policy, Digest.of(JsonText.bytes(attestor)), asked.attestationType),
            ask -> {
              Verification answer = ask.apply(check);
              return answer.status() == Status.PASS
                  && (asked.attestationType.isEmpty() || !answer.statements().isEmpty());
            });
    List<String> secrets = attestor.at("/cosign/source/PullSecrets").findValuesAsText("name");
    return verifier.start(
        plan,
        reference(asked.image),
        environment.options().isBackgroundScan()
            ? ImageVerifier.Caching.REFRESH
            : ImageVerifier.Caching.USE,
        requester.withAccess(requester.access().withSecrets(secrets)));
  }

  private JsonNode fetchData(String image) {
    ImageReference written = ImageReference.parse(image, defaultRegistry);
    ImageData fetched = ImageData.fetch(verifier, reference(image), requester);
    String digest = fetched.top().digest().toString();
    resolved.put(image, written.withDigest(digest));
    ObjectNode fields = fetched.commonFields(image, written).put("digest", digest);
    String name = fetched.registry() + "/" + fetched.repository().name();
    if (written.digest().isEmpty()) {
      fields.put("tag", written.tag());
      name += ":" + written.tag();
    }
    if (fetched.top().isIndex()) {
      fields.set("imageIndex", fetched.top().json());
    }
    return fields.put("resolvedImage", name + "@" + digest).set("config", fetched.config());
  }

  private ImageReference reference(String image) {
    return resolved.computeIfAbsent(image, key -> ImageReference.parse(image, defaultRegistry));
  }

  private static JsonNode newestReferrer(
      RegistryReader registry, Repository repository, Digest digest, String type) {
    OciManifest newest =
        registry.referrers(repository, digest, type::equals).stream()
            .reduce(
                (earlier, later) ->
                    earlier
                            .created()
                            .orElse(Instant.EPOCH)
                            .isAfter(later.created().orElse(Instant.EPOCH))
                        ? earlier
                        : later)
            .orElseThrow(() -> rejected("artifact of type " + type + " not found"));
    return registry.jsonContent(repository, newest);
  }

  private static <T> T answered(Supplier<T> work) {
    try {
      return work.get();
    } catch (ImageException e) {
      throw new EvaluationException(e.getMessage());
    }
  }
}
