package dev.pratique.image.internal.service;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Status;
import dev.pratique.image.internal.attestor.Attestors;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.registry.OciManifest;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.internal.verify.AttestorCheck;
import dev.pratique.image.internal.verify.Evidence;
import dev.pratique.image.internal.verify.ImageData;
import dev.pratique.image.internal.verify.ImageVerifier;
import dev.pratique.image.internal.verify.Requester;
import dev.pratique.image.internal.verify.VerificationPlan;
import dev.pratique.image.spi.Verification;
import dev.pratique.internal.extension.image.ImageSession;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The image work of one CEL policy for one request. Not thread-safe. */
final class PolicySession implements ImageSession {
  private record Asked(String image, JsonNode attestor, String attestationType) {}

  private record Attached(String image, String attestationType) {}

  private final ImageVerifier inspector;
  private final Map<String, JsonNode> givenData;
  private final String defaultRegistry;
  private final Object policy;
  private final JsonNode credentials;
  private final Requester occasion;
  private final Map<String, ImageReference> resolved = new HashMap<>();
  private final Map<Asked, Supplier<Evidence>> inquiries = new HashMap<>();
  private final Map<Attached, JsonNode> payloads = new HashMap<>();
  private final Map<String, JsonNode> data = new HashMap<>();

  PolicySession(
      ImageVerifier inspector,
      Map<String, JsonNode> givenData,
      String defaultRegistry,
      Object policy,
      JsonNode credentials,
      Requester occasion) {
    this.inspector = inspector;
    this.givenData = givenData;
    this.defaultRegistry = defaultRegistry;
    this.policy = policy;
    this.credentials = credentials;
    this.occasion = occasion;
  }

  @Override
  public JsonNode imageData(String image) {
    return Optional.ofNullable(givenData.get(image))
        .orElseGet(() -> data.computeIfAbsent(image, key -> answered(() -> fetchData(image))));
  }

  @Override
  public String resolveDigest(String image) {
    ImageReference known = reference(image);
    if (known.digest().isEmpty()) {
      settle(
          image,
          inspector
              .start(
                  VerificationPlan.ofDigest(credentials),
                  known,
                  ImageVerifier.Caching.NONE,
                  occasion)
              .get());
    }
    return reference(image).digest();
  }

  @Override
  public void prefetch(List<String> images, List<JsonNode> attestors) {
    for (String image : images) {
      for (JsonNode attestor : attestors) {
        try {
          inquiries.computeIfAbsent(new Asked(image, attestor, ""), this::start);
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
    String type = type(attestation);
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
        payloads.put(
            new Attached(image, type), isReferrer ? statement.path("predicate") : statement);
        return Optional.empty();
      }
    }
    return Optional.of("required predicate type " + type + " not found");
  }

  @Override
  public JsonNode payload(String image, JsonNode attestation) {
    String type = type(attestation);
    JsonNode verified = payloads.get(new Attached(image, type));
    if (verified != null) {
      return verified;
    }
    if (!attestation.hasNonNull("referrer")) {
      throw new EvaluationException(
          "intoto attestation payload cannot be fetch before verifying intoto attestation");
    }
    Digest digest = answered(() -> Digest.parse(resolveDigest(image)));
    Repository repository = Repository.of(reference(image));
    return answered(
        () ->
            inspector.read(
                List.of(repository, digest, type),
                credentials,
                occasion,
                JsonNode.class,
                surroundings -> firstReferrer(surroundings.registry(), repository, digest, type)));
  }

  private Verification answer(Asked asked) {
    Evidence evidence = inquiries.computeIfAbsent(asked, this::start).get();
    if (!settle(asked.image, evidence)) {
      inquiries.put(asked, start(asked));
      return answer(asked);
    }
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
    AttestorCheck question =
        new AttestorCheck(
            "",
            attestor.hasNonNull("notary") ? Attestors.NOTARY : Attestors.COSIGN,
            attestor,
            asked.attestationType,
            () -> Attestors.ofImageValidatingPolicy(attestor));
    VerificationPlan inquiry =
        new VerificationPlan(
            List.of(policy, credentials, attestor, asked.attestationType),
            withSignatureSecrets(attestor),
            ask -> {
              Verification answer = ask.apply(question);
              return answer.status() == Status.PASS
                  && (asked.attestationType.isEmpty() || !answer.statements().isEmpty());
            });
    return inspector.start(inquiry, reference(asked.image), ImageVerifier.Caching.USE, occasion);
  }

  private JsonNode withSignatureSecrets(JsonNode attestor) {
    ArrayNode secrets = Json.array(Json.texts(credentials.path("secrets")));
    attestor
        .at("/cosign/source/PullSecrets")
        .forEach(secret -> secrets.add(Json.text(secret, "name")));
    return Json.shallowCopy(credentials).set("secrets", secrets);
  }

  private JsonNode fetchData(String image) {
    ImageReference written = ImageReference.parse(image, defaultRegistry);
    ImageData fetched = ImageData.fetch(inspector, reference(image), credentials, occasion);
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

  private static JsonNode firstReferrer(
      RegistryReader registry, Repository repository, Digest digest, String type) {
    List<OciManifest> referrers = registry.referrers(repository, digest, type::equals);
    if (referrers.isEmpty()) {
      throw rejected("artifact of type " + type + " not found");
    }
    return registry.jsonContent(repository, referrers.get(0));
  }

  private static String type(JsonNode attestation) {
    String type =
        Json.text(
            attestation.path(attestation.hasNonNull("referrer") ? "referrer" : "intoto"), "type");
    if (type.isEmpty()) {
      throw new EvaluationException(
          "attestation " + Json.text(attestation, "name") + " has no type");
    }
    return type;
  }

  private static <T> T answered(Supplier<T> work) {
    try {
      return work.get();
    } catch (ImageException e) {
      throw new EvaluationException(e.getMessage());
    }
  }
}
