package dev.pratique.image.internal.host;

import static dev.pratique.image.internal.crypto.ImageException.unanswered;

import com.google.common.base.Suppliers;
import dev.pratique.image.internal.registry.Mirrors;
import dev.pratique.image.spi.CredentialSource;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.KeyService;
import dev.pratique.image.spi.KeySource;
import dev.pratique.image.spi.LoginProvider;
import dev.pratique.image.spi.RevocationSource;
import dev.pratique.image.spi.SignatureVerifier;
import dev.pratique.image.spi.TrustedRootSource;
import dev.pratique.image.spi.VerificationRequest;
import dev.pratique.image.spi.WebClient;
import dev.pratique.spi.ExtensionSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The content of the public settings.
 *
 * @param trustedRoot gives empty text if there is none
 */
public record SettingValues(
    @Nullable ImageRegistry registry,
    @Nullable WebClient web,
    Mirrors mirrors,
    SignatureVerifier verifier,
    @Nullable CredentialSource credentials,
    List<LoginProvider> loginProviders,
    @Nullable KeySource keys,
    List<KeyService> keyServices,
    @Nullable RevocationSource revocation,
    Supplier<String> trustedRoot,
    @Nullable TrustedRootSource tuf,
    String secretsNamespace,
    long cacheBytes,
    Duration cacheTime) {
  public static final SettingValues DEFAULTS =
      new SettingValues(
          null,
          null,
          Mirrors.NONE,
          VerificationRequest::verifyBuiltIn,
          null,
          List.of(),
          null,
          List.of(),
          null,
          () -> "",
          null,
          "kyverno",
          32 << 20,
          Duration.ofHours(1));

  /** The side of the public settings that only the engine sees. */
  public interface Holder extends ExtensionSettings {
    SettingValues values();
  }

  /**
   * Returns the given services and then those on the class path, which are loaded on first use. An
   * engine without a registry contacts nothing, and so gets none of the latter.
   */
  <T> Supplier<List<T>> withClassPath(List<T> given, Class<T> type) {
    return Suppliers.memoize(
        () -> {
          List<T> all = new ArrayList<>(given);
          if (registry != null) {
            try {
              ServiceLoader.load(type, type.getClassLoader()).forEach(all::add);
            } catch (ServiceConfigurationError e) {
              throw unanswered("a service on the class path cannot be loaded: " + e.getMessage());
            }
          }
          return all;
        });
  }
}
