package dev.pratique.image.internal.verify;

import dev.pratique.image.spi.CredentialSource;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.KeySource;
import dev.pratique.image.spi.RevocationSource;
import dev.pratique.image.spi.SignatureVerifier;
import dev.pratique.image.spi.VerificationRequest;
import dev.pratique.spi.ExtensionSettings;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the host gave for images.
 *
 * @param trustedRoot gives empty text if there is none
 */
public record SettingValues(
    @Nullable ImageRegistry registry,
    SignatureVerifier verifier,
    @Nullable CredentialSource credentials,
    @Nullable KeySource keys,
    @Nullable RevocationSource revocation,
    Supplier<String> trustedRoot,
    String secretsNamespace,
    long cacheBytes,
    Duration cacheTime) {
  public static final SettingValues DEFAULTS =
      new SettingValues(
          null,
          VerificationRequest::verifyBuiltIn,
          null,
          null,
          null,
          () -> "",
          "kyverno",
          32 << 20,
          Duration.ofHours(1));

  /** The side of the public settings that only the engine sees. */
  public interface Holder extends ExtensionSettings {
    SettingValues provisions();
  }
}
