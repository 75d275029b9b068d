package dev.pratique.image.internal.verify;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.image.internal.attestor.Attestor;
import dev.pratique.image.internal.attestor.VerificationSources;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.image.spi.Verification;
import dev.pratique.image.spi.VerificationRequest;
import dev.pratique.internal.value.json.Json;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** One task's access to registries, keys and trust material. Not thread-safe. */
final class VerificationTask implements VerificationSources {
  private final Host host;
  private final JsonNode credentials;
  private final String trustedRoot;
  private final Requester occasion;
  private final RegistryReader reader = new RegistryReader(this::fetch);
  private final Map<Repository, Optional<Credentials>> logins = new HashMap<>();

  VerificationTask(Host host, JsonNode credentials, String trustedRoot, Requester occasion) {
    this.host = host;
    this.credentials = credentials;
    this.trustedRoot = trustedRoot;
    this.occasion = occasion;
  }

  /** Puts a question to the host's verifier, which by default hands it back to ours. */
  Verification ask(AttestorCheck question, Repository repository, Digest digest) {
    try {
      return host.verify(new Asked(question, repository, digest));
    } catch (ImageException e) {
      return Evidence.verdict(e);
    }
  }

  @Override
  public RegistryReader registry() {
    return reader;
  }

  @Override
  public Instant now() {
    return occasion.now();
  }

  @Override
  public TrustMaterial trustedRoot() {
    return host.trustedRoot(trustedRoot);
  }

  @Override
  public PublicKey key(String uri) {
    return host.key(uri, occasion.deadline());
  }

  @Override
  public boolean isRevoked(X509Certificate certificate, X509Certificate issuer) {
    return host.isRevoked(certificate, issuer, occasion.deadline());
  }

  private RegistryReply fetch(
      RegistryRequest.Kind kind, Repository repository, String reference, int maxBytes) {
    ImageRegistry registry = host.registry();
    Deadline deadline = occasion.deadline();
    if (deadline.isExpired()) {
      throw unanswered("no answer by the deadline (limit: timeout)");
    }
    RegistryRequest request;
    try {
      request =
          RegistryRequest.of(kind, repository.registry(), repository.name(), reference, deadline)
              .withMaxBytes(maxBytes)
              .withInsecure(credentials.path("allowInsecureRegistry").asBoolean());
    } catch (IllegalArgumentException e) {
      throw rejected(String.valueOf(e.getMessage()));
    }
    Optional<Credentials> login =
        logins.computeIfAbsent(
            repository,
            key -> host.credentials(Json.texts(credentials.path("secrets")), key, deadline));
    return registry.fetch(login.map(request::withCredentials).orElse(request));
  }

  private final class Asked implements VerificationRequest {
    private final AttestorCheck question;
    private final Repository repository;
    private final Digest digest;

    Asked(AttestorCheck question, Repository repository, Digest digest) {
      this.question = question;
      this.repository = repository;
      this.digest = digest;
    }

    @Override
    public String repository() {
      return repository.toString();
    }

    @Override
    public String digest() {
      return digest.toString();
    }

    @Override
    public String type() {
      return question.type();
    }

    @Override
    public JsonNode attestor() {
      return question.definition();
    }

    @Override
    public Optional<String> attestationType() {
      return Optional.of(question.attestationType()).filter(type -> !type.isEmpty());
    }

    @Override
    public Deadline deadline() {
      return occasion.deadline();
    }

    @Override
    public Verification verifyBuiltIn() {
      // Says first that there is no registry, since nothing else can be mended without one.
      host.registry();
      try {
        Attestor attestor = question.attestor().get();
        String type = question.attestationType();
        if (type.isEmpty()) {
          attestor.verifySignature(repository, digest, VerificationTask.this);
          return Verification.signed();
        }
        return Verification.attested(
            attestor.verifyAttestations(repository, digest, type, VerificationTask.this));
      } catch (ImageException e) {
        return Evidence.verdict(e);
      }
    }
  }
}
