package dev.pratique.image;

import static java.util.Objects.requireNonNull;

import dev.pratique.image.internal.memory.CertificateAuthority;
import dev.pratique.image.internal.memory.NotarySigner;
import dev.pratique.image.internal.memory.SigstoreSigner;
import dev.pratique.image.internal.memory.Store;
import dev.pratique.image.internal.memory.TransparencyLog;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.image.spi.TufRepository;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.spi.Lookup;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands in for all registries, and for Sigstore, in tests of image policies. Its signatures are
 * real ones, with log entries and certificates, so a policy needs no {@code ignoreTlog}.
 *
 * <pre>{@code
 * InMemoryRegistry registry = InMemoryRegistry.create();
 * ImageSigner release = registry.newKeylessSigner("release@example.com", "https://login.example");
 * release.sign(registry.push("registry.example/app:v1"));
 * PolicyEngine engine = PolicyEngine.builder().extension(registry.settings()).build();
 * }</pre>
 *
 * <p>Thread-safe. A malformed image name or JSON text is an {@link IllegalArgumentException}.
 */
public final class InMemoryRegistry implements ImageRegistry {
  private static final String PLAIN_CONFIG =
      "{\"architecture\":\"amd64\",\"os\":\"linux\",\"config\":{}}";

  private final Store store = new Store();
  private final TransparencyLog log = new TransparencyLog();
  private final CertificateAuthority authority = new CertificateAuthority();
  private final AtomicInteger requests = new AtomicInteger();

  private InMemoryRegistry() {}

  /** Returns an empty registry, with a certificate authority and logs of its own. */
  public static InMemoryRegistry create() {
    return new InMemoryRegistry();
  }

  /** Returns settings that read from this registry, and trust its authority and logs. */
  public ImageSettings settings() {
    String trustedRoot = trustedRoot();
    return ImageSettings.builder()
        .registry(this)
        .trustedRoot(() -> trustedRoot)
        .tuf(
            (repository, web, deadline) ->
                repository.equals(TufRepository.PUBLIC)
                    ? Lookup.found(trustedRoot)
                    : Lookup.failed(
                        "`InMemoryRegistry` stands in for no TUF repository but the public one"))
        .build();
  }

  /** Returns the content of a {@code trusted_root.json} with this registry's authority and logs. */
  public String trustedRoot() {
    return authority.trustedRoot(log);
  }

  /** Adds a new image under a tag, which may move by that, and returns the name with its digest. */
  public String push(String image) {
    return push(image, PLAIN_CONFIG);
  }

  /** Is like {@link #push(String)}, with the JSON that policies read as {@code configData}. */
  public String push(String image, String config) {
    ImageReference name = ImageSigner.reference(image);
    if (!name.digest().isEmpty()) {
      throw new IllegalArgumentException(
          "an image is pushed by tag, but " + image + " has a digest");
    }
    return name + "@" + store.push(name, JsonText.bytes(ImageSigner.json(config)));
  }

  /** Returns a signer for a policy's {@code keys}, with a new key. */
  public ImageSigner newKeySigner() {
    return new ImageSigner(store, SigstoreSigner.withKey(store, log), Map.of());
  }

  /** Returns a signer for a policy's {@code keyless}; the subject is an email address or a URI. */
  public ImageSigner newKeylessSigner(String subject, String issuer) {
    return new ImageSigner(
        store,
        SigstoreSigner.keyless(
            store, log, authority, requireNonNull(subject), requireNonNull(issuer)),
        Map.of());
  }

  /** Returns a signer for a policy with {@code type: Notary}, with a new certificate. */
  public ImageSigner newNotarySigner() {
    return new ImageSigner(store, new NotarySigner(store), Map.of());
  }

  /** Returns how many requests the registry has had. */
  public int requestCount() {
    return requests.get();
  }

  @Override
  public RegistryReply fetch(RegistryRequest request) {
    requests.incrementAndGet();
    return store.fetch(request);
  }
}
