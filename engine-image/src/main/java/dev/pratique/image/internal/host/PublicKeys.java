package dev.pratique.image.internal.host;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.concurrent.RenewingCache;
import dev.pratique.image.internal.credentials.Secrets;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.spi.KeyService;
import dev.pratique.image.spi.KeySource;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the keys that policies name by URI. Thread-safe. */
public final class PublicKeys {
  private static final String SECRET_SCHEME = "k8s://";
  private static final Duration KEY_LIFETIME = Duration.ofSeconds(10);
  private static final Map<String, String> ARTIFACTS =
      Map.of(
          "awskms",
          "image-aws",
          "gcpkms",
          "image-google",
          "azurekms",
          "image-azure",
          "hashivault",
          "image-vault");

  private final ClusterSecrets secrets;
  private final @Nullable KeySource hostKeys;
  private final Supplier<List<KeyService>> services;
  private final RenewingCache<PublicKey> managed = new RenewingCache<>(key -> KEY_LIFETIME);

  public PublicKeys(SettingValues settings, ClusterSecrets secrets) {
    this.secrets = secrets;
    this.hostKeys = settings.keys();
    this.services = settings.withClassPath(settings.keyServices(), KeyService.class);
  }

  public PublicKey find(String uri, Requester requester) {
    try {
      return uri.startsWith(SECRET_SCHEME)
          ? inSecret(uri.substring(SECRET_SCHEME.length()), requester)
          : inService(uri, requester);
    } catch (ImageException e) {
      throw e.prefixed("failed to load public key from " + uri + ": ");
    }
  }

  private PublicKey inSecret(String location, Requester requester) {
    String[] parts = location.split("/", -1);
    if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
      throw rejected("a Secret is named as k8s://<namespace>/<secret>");
    }
    JsonNode secret =
        secrets
            .read(location, requester)
            .orElseThrow(() -> rejected("secrets \"" + parts[1] + "\" not found"));
    byte[] pem =
        Secrets.value(secret, "cosign.pub")
            .orElseThrow(() -> rejected("the Secret has no key cosign.pub"));
    return Pem.publicKeys(new String(pem, UTF_8)).get(0);
  }

  private PublicKey inService(String uri, Requester requester) {
    if (requester.access().isConfined()) {
      throw unanswered(
          "a namespaced policy may not use the host's key services: put the public key into the policy, or into a Secret beside it");
    }
    Optional<PublicKey> own =
        Optional.ofNullable(hostKeys)
            .flatMap(
                source ->
                    HostCalls.lookUp(
                        "the key source", () -> source.find(uri, requester.deadline())));
    if (own.isPresent()) {
      return own.get();
    }
    String scheme = uri.substring(0, uri.indexOf("://"));
    Optional<KeyService> service =
        services.get().stream().filter(one -> one.scheme().equals(scheme)).findFirst();
    if (service.isEmpty() && hostKeys == null) {
      throw ARTIFACTS.containsKey(scheme)
          ? unanswered(
              "that needs a registry, and dev.pratique:"
                  + ARTIFACTS.get(scheme)
                  + " on the class path or `ImageSettings.keys`")
          : HostCalls.missing("that", "ImageSettings.keys");
    }
    return service
        .flatMap(
            one ->
                HostCalls.lookUp(
                    "the key service",
                    () ->
                        managed.get(
                            uri, requester.deadline(), deadline -> one.find(uri, deadline))))
        .orElseThrow(() -> rejected("there is no such key"));
  }
}
