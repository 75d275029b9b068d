package dev.pratique.image;

import static java.util.Objects.requireNonNull;

import dev.pratique.Incubating;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.host.SettingValues;
import dev.pratique.image.internal.registry.Mirrors;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import dev.pratique.image.spi.CredentialSource;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.KeyService;
import dev.pratique.image.spi.KeySource;
import dev.pratique.image.spi.LoginProvider;
import dev.pratique.image.spi.RevocationSource;
import dev.pratique.image.spi.SignatureVerifier;
import dev.pratique.image.spi.TrustedRootSource;
import dev.pratique.image.spi.WebClient;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.spi.ExtensionSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What image rules may reach and whom they trust. An engine without settings contacts nothing, and
 * a rule that needs a registry is an error there.
 *
 * <pre>{@code
 * ImageSettings images = ImageSettings.builder()
 *     .registry(HttpRegistry.create())
 *     .credentials(DockerConfig.fromEnvironment())
 *     .trustedRoot(Path.of("trusted_root.json"))
 *     .build();
 * PolicyEngine engine = PolicyEngine.builder().extension(images).build();
 * }</pre>
 *
 * <p>Immutable. Each engine has a cache of its own.
 */
public abstract sealed class ImageSettings implements ExtensionSettings {
  private final SettingValues values;

  private ImageSettings(SettingValues values) {
    this.values = values;
  }

  /** Returns a builder with no registry and no trusted root. */
  public static Builder builder() {
    return new Builder(SettingValues.DEFAULTS);
  }

  /** Returns a builder that starts from these settings. */
  public Builder toBuilder() {
    return new Builder(values);
  }

  private static final class Built extends ImageSettings implements SettingValues.Holder {
    Built(SettingValues values) {
      super(values);
    }

    @Override
    public SettingValues values() {
      return super.values;
    }
  }

  /** Collects settings. Not thread-safe. */
  public static final class Builder {
    private @Nullable ImageRegistry registry;
    private SignatureVerifier verifier;
    private @Nullable CredentialSource credentials;
    private @Nullable KeySource keys;
    private @Nullable RevocationSource revocation;
    private @Nullable WebClient web;
    private @Nullable TrustedRootSource tuf;
    private Mirrors mirrors;
    private final List<LoginProvider> loginProviders;
    private final List<KeyService> keyServices;
    private Supplier<String> trustedRoot;
    private String secretsNamespace;
    private long cacheBytes;
    private Duration cacheTime;

    private Builder(SettingValues start) {
      registry = start.registry();
      verifier = start.verifier();
      credentials = start.credentials();
      keys = start.keys();
      revocation = start.revocation();
      web = start.web();
      tuf = start.tuf();
      mirrors = start.mirrors();
      loginProviders = new ArrayList<>(start.loginProviders());
      keyServices = new ArrayList<>(start.keyServices());
      trustedRoot = start.trustedRoot();
      secretsNamespace = start.secretsNamespace();
      cacheBytes = start.cacheBytes();
      cacheTime = start.cacheTime();
    }

    /**
     * Sets where images come from: an {@link HttpRegistry}, or one of your own. An {@code
     * HttpRegistry} also serves as {@link #web}, unless another was set.
     */
    public Builder registry(ImageRegistry source) {
      if (web == null || web.equals(registry)) {
        web = source instanceof WebClient client ? client : null;
      }
      registry = requireNonNull(source);
      return this;
    }

    /** Sets how TUF repositories, Rekor, OCSP responders and revocation lists are reached. */
    @Incubating
    public Builder web(WebClient client) {
      web = requireNonNull(client);
      return this;
    }

    /**
     * Reads from a mirror, with the mirror's own login, in place of a registry or a path in one.
     * Calls add up, and the longest match counts.
     *
     * @param original such as {@code docker.io} or {@code ghcr.io/acme}
     * @param mirror such as {@code mirror.example/hub}
     * @throws IllegalArgumentException if either is not a host with an optional path
     */
    public Builder mirror(String original, String mirror) {
      mirrors = mirrors.with(original, mirror);
      return this;
    }

    /** Adds a cloud's logins, ahead of those on the class path. */
    @Incubating
    public Builder loginProvider(LoginProvider provider) {
      loginProviders.add(requireNonNull(provider));
      return this;
    }

    /** Adds a key management service, ahead of those on the class path. */
    @Incubating
    public Builder keyService(KeyService service) {
      keyServices.add(requireNonNull(service));
      return this;
    }

    /** Replaces the TUF client on the class path, as with one for a private repository. */
    @Incubating
    public Builder tuf(TrustedRootSource source) {
      tuf = requireNonNull(source);
      return this;
    }

    /** Replaces or wraps the built-in verifiers of Cosign, Sigstore and Notary signatures. */
    public Builder verifier(SignatureVerifier replacement) {
      verifier = requireNonNull(replacement);
      return this;
    }

    /** Sets the host's own logins, which cluster-wide policies use after their pull secrets. */
    public Builder credentials(CredentialSource source) {
      credentials = requireNonNull(source);
      return this;
    }

    /**
     * Serves keys by their URI, ahead of the key services. It is asked for every image, so that a
     * replaced key counts at once.
     */
    public Builder keys(KeySource source) {
      keys = requireNonNull(source);
      return this;
    }

    /** Replaces the check of Notary certificates by OCSP and revocation lists. */
    public Builder revocation(RevocationSource source) {
      revocation = requireNonNull(source);
      return this;
    }

    /**
     * Trusts the authorities and logs in a Sigstore {@code trusted_root.json}, which is read now,
     * in place of those that TUF would give.
     *
     * @throws IllegalArgumentException if the file is unreadable or no trusted root
     */
    public Builder trustedRoot(Path file) {
      try {
        byte[] content = Files.readAllBytes(file);
        TrustMaterial.parse(content);
        String json = JsonText.write(Documents.object(content, "the trusted root"));
        return trustedRoot(() -> json);
      } catch (NoSuchFileException e) {
        throw new IllegalArgumentException(file + ": no such file", e);
      } catch (IOException | ImageException e) {
        throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
      }
    }

    /**
     * Trusts a root that changes, and that you keep current yourself. The supplier gives its JSON;
     * it is asked for every image, so it has to be thread-safe and must not block. What was cached
     * under one root does not count under the next.
     */
    public Builder trustedRoot(Supplier<String> json) {
      trustedRoot = requireNonNull(json);
      return this;
    }

    /**
     * Sets where the pull secrets that cluster-wide policies name are. The default is {@code
     * kyverno}.
     */
    public Builder secretsNamespace(String namespace) {
      secretsNamespace = requireNonNull(namespace);
      return this;
    }

    /**
     * Bounds the cache of verified digests; zero switches it off. The default is 32 MiB for an
     * hour.
     *
     * @throws IllegalArgumentException if a bound is negative
     */
    public Builder cache(long bytes, Duration time) {
      if (bytes < 0 || time.isNegative()) {
        throw new IllegalArgumentException("the bounds of the cache cannot be negative");
      }
      cacheBytes = bytes;
      cacheTime = time;
      return this;
    }

    /** Returns the settings. Later changes to this builder do not affect them. */
    public ImageSettings build() {
      return new Built(
          new SettingValues(
              registry,
              web,
              mirrors,
              verifier,
              credentials,
              List.copyOf(loginProviders),
              keys,
              List.copyOf(keyServices),
              revocation,
              trustedRoot,
              tuf,
              secretsNamespace,
              cacheBytes,
              cacheTime));
    }
  }
}
