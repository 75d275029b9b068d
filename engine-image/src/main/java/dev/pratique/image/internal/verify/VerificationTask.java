package dev.pratique.image.internal.verify;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.pratique.Deadline;
import dev.pratique.image.internal.attestor.Attested;
import dev.pratique.image.internal.attestor.Attestor;
import dev.pratique.image.internal.attestor.VerificationSources;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.host.HostCalls;
import dev.pratique.image.internal.host.PublicKeys;
import dev.pratique.image.internal.host.RegistryConnection;
import dev.pratique.image.internal.host.RegistryLogins;
import dev.pratique.image.internal.host.Requester;
import dev.pratique.image.internal.host.SettingValues;
import dev.pratique.image.internal.host.TrustedRoots;
import dev.pratique.image.internal.registry.MemoryBudget;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.internal.revocation.Revocation;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import dev.pratique.image.spi.RevocationSource;
import dev.pratique.image.spi.TufRepository;
import dev.pratique.image.spi.Verification;
import dev.pratique.image.spi.VerificationRequest;
import dev.pratique.image.spi.WebClient;
import java.net.URI;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The work on one image. It gives attestors their sources, and notes what the result rests on, so
 * that the cache can tell when it no longer holds. Not thread-safe.
 */
final class VerificationTask implements VerificationSources, AutoCloseable {
  /** How long a verdict stands that a new attestation or a revocation could overturn. */
  private static final Duration SHORT_LIFETIME = Duration.ofMinutes(5);

  private static final int MAX_FINDINGS = 200;
  private static final int MAX_DOWNLOADS = 128;

  /** What all tasks of an engine share. */
  record Services(
      SettingValues settings,
      RegistryLogins logins,
      PublicKeys keys,
      TrustedRoots roots,
      MemoryBudget memory) {}

  private final Services services;
  private final Requester requester;
  private final RegistryConnection connection;
  private final MemoryBudget.Share memory;
  private final RegistryReader reader;
  private final List<Predicate<Requester>> premises = new ArrayList<>();
  private final List<Evidence.Finding> findings = new ArrayList<>();
  private final Map<List<X509Certificate>, Boolean> revocations = new HashMap<>();
  private String attestor = "";
  private Instant expiry = Instant.MAX;
  private int downloads;

  VerificationTask(Services services, Requester requester) {
    this.services = services;
    this.requester = requester;
    this.connection = new RegistryConnection(services.settings, services.logins, requester);
    this.memory = services.memory.share(requester.deadline());
    this.reader = new RegistryReader(connection, memory);
  }

  /** Puts a check to the host's verifier, which by default hands it back to ours. */
  Verification ask(AttestorCheck check, Repository repository, Digest digest) {
    attestor = check.id();
    if (!check.attestationType().isEmpty()) {
      expireBy(now().plus(SHORT_LIFETIME));
    }
    try {
      return HostCalls.guarded(
          "the signature verifier",
          () -> services.settings.verifier().verify(new Asked(check, repository, digest)));
    } catch (ImageException e) {
      return Evidence.verdict(e);
    }
  }

  List<Evidence.Finding> findings() {
    return List.copyOf(findings);
  }

  List<Predicate<Requester>> premises() {
    return List.copyOf(premises);
  }

  Instant expiry() {
    return expiry;
  }

  @Override
  public RegistryReader registry() {
    return reader;
  }

  @Override
  public Instant now() {
    return requester.now();
  }

  @Override
  public TrustMaterial trustedRoot(TufRepository repository, boolean isNeeded) {
    TrustedRoots roots = services.roots;
    return roots.parse(
        relyOn(premises, requester, asker -> roots.find(repository, isNeeded, asker)));
  }

  @Override
  public PublicKey key(String uri) {
    PublicKeys keys = services.keys;
    return relyOn(premises, requester, asker -> keys.find(uri, asker));
  }

  @Override
  public boolean isRevoked(X509Certificate certificate, X509Certificate issuer) {
    expireBy(now().plus(SHORT_LIFETIME));
    return revocations.computeIfAbsent(
        List.of(certificate, issuer), pair -> checkRevocation(certificate, issuer));
  }

  @Override
  public boolean isOnline() {
    return services.settings.web() != null;
  }

  @Override
  public Optional<byte[]> download(String address, int maxBytes, boolean isHosts) {
    return download(address, maxBytes, isHosts, requester.deadline());
  }

  private Optional<byte[]> download(
      String address, int maxBytes, boolean isHosts, Deadline deadline) {
    if (++downloads > MAX_DOWNLOADS) {
      throw rejected("the image's signatures need more than " + MAX_DOWNLOADS + " lookups");
    }
    WebClient web = requireNonNull(services.settings.web());
    boolean isTenants = requester.access().isConfined() && !isHosts;
    return HostCalls.lookUp(
        "the download",
        () ->
            isTenants
                ? web.getPublic(URI.create(address), maxBytes, deadline)
                : web.get(URI.create(address), maxBytes, deadline));
  }

  @Override
  public void expireBy(Instant time) {
    expiry = Collections.min(List.of(expiry, time));
  }

  @Override
  public void note(String signature, String verdict) {
    if (findings.size() < MAX_FINDINGS) {
      findings.add(new Evidence.Finding(attestor, signature, Ascii.truncate(verdict, 400, "...")));
    }
  }

  @Override
  public void close() {
    memory.close();
  }

  // Static, since a premise outlives the task and must not keep what that has read.
  private static <T> T relyOn(
      List<Predicate<Requester>> premises, Requester requester, Function<Requester, T> source) {
    T value = source.apply(requester);
    premises.add(
        later -> {
          try {
            return source.apply(later).equals(value);
          } catch (ImageException e) {
            // Verifying again reports it.
            return false;
          }
        });
    return value;
  }

  private boolean checkRevocation(X509Certificate certificate, X509Certificate issuer) {
    String what = "checking " + certificate.getSubjectX500Principal() + " for revocation";
    RevocationSource source = services.settings.revocation();
    if (source != null) {
      return HostCalls.lookUp(
              what, () -> source.isRevoked(certificate, issuer, requester.deadline()))
          .orElseThrow(() -> unanswered(what + " gave no answer"));
    }
    if (!isOnline()) {
      throw HostCalls.missing(what, "ImageSettings.revocation");
    }
    try {
      return Revocation.isRevoked(
          certificate,
          issuer,
          now(),
          (address, maxBytes, patience) ->
              download(address, maxBytes, false, within(patience))
                  .orElseThrow(() -> unanswered("there is nothing at that address")));
    } catch (ImageException e) {
      throw unanswered(what + " gave no answer: " + e.getMessage());
    }
  }

  private Deadline within(Duration time) {
    return Deadline.after(Collections.min(List.of(time, requester.deadline().remaining())));
  }

  private final class Asked implements VerificationRequest {
    private final AttestorCheck check;
    private final Repository repository;
    private final Digest digest;

    Asked(AttestorCheck check, Repository repository, Digest digest) {
      this.check = check;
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
      return check.type();
    }

    @Override
    public JsonNode attestor() {
      return check.definition();
    }

    @Override
    public Optional<String> attestationType() {
      return Optional.of(check.attestationType()).filter(type -> !type.isEmpty());
    }

    @Override
    public Deadline deadline() {
      return requester.deadline();
    }

    @Override
    public Verification verifyBuiltIn() {
      // A missing registry is reported first, since nothing else can be mended without one.
      connection.registry();
      try {
        Attestor signer = check.attestor().get();
        if (check.attestationType().isEmpty()) {
          signer.verifySignature(repository, digest, VerificationTask.this);
          return Verification.signed();
        }
        List<Attested> found =
            Attested.newestFirst(
                signer.verifyAttestations(
                    repository, digest, check.attestationType(), VerificationTask.this));
        return Verification.attested(
            found.stream().map(Attested::statement).toList(),
            found.isEmpty() ? Instant.EPOCH : found.get(0).time());
      } catch (ImageException e) {
        return Evidence.verdict(e);
      }
    }
  }
}
