package dev.pratique.image.internal.verify;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static dev.pratique.image.internal.crypto.ImageException.unanswered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.image.internal.credentials.Logins;
import dev.pratique.image.internal.credentials.Secrets;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.crypto.Pem;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.internal.sigstore.TrustMaterial;
import dev.pratique.image.spi.Credentials;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.KeySource;
import dev.pratique.image.spi.RevocationSource;
import dev.pratique.image.spi.Verification;
import dev.pratique.image.spi.VerificationRequest;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.ResourceSource;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the host gave for images, made safe to call. Thread-safe. */
final class Host {
  private static final String SECRET_SCHEME = "k8s://";

  private record ParsedRoot(String json, TrustMaterial material) {}

  private final SettingValues settings;
  private final @Nullable ResourceSource resources;
  private volatile ParsedRoot lastRoot = new ParsedRoot("", TrustMaterial.NONE);

  Host(SettingValues settings, @Nullable ResourceSource resources) {
    this.settings = settings;
    this.resources = resources;
  }

  Verification verify(VerificationRequest request) {
    return guarded("the signature verifier", () -> settings.verifier().verify(request));
  }

  ImageRegistry registry() {
    ImageRegistry registry =
        Optional.ofNullable(settings.registry())
            .orElseThrow(
                () ->
                    new AbortException(
                        "the rule needs an image registry, but the engine was given none"
                            + " (`ImageSettings.registry`, or `--registry` on the command line)"));
    return request -> guarded("the registry", () -> registry.fetch(request));
  }

  String trustedRootJson() {
    return guarded("the trusted root's supplier", () -> settings.trustedRoot().get());
  }

  TrustMaterial trustedRoot(String json) {
    ParsedRoot root = lastRoot;
    if (!root.json.equals(json)) {
      try {
        root =
            new ParsedRoot(
                json,
                json.isEmpty() ? TrustMaterial.NONE : TrustMaterial.parse(json.getBytes(UTF_8)));
      } catch (ImageException e) {
        throw unanswered("the engine's trusted root is malformed: " + e.getMessage());
      }
      lastRoot = root;
    }
    return root.material;
  }

  /** Returns the login from the first pull secret that has one, or else the host's own. */
  Optional<Credentials> credentials(
      List<String> secrets, Repository repository, Deadline deadline) {
    for (String name : secrets) {
      Optional<JsonNode> secret = secret(settings.secretsNamespace(), name, deadline);
      try {
        Optional<Credentials> login =
            secret
                .map(Logins::ofSecret)
                .flatMap(logins -> logins.find(repository.registry(), repository.name()));
        if (login.isPresent()) {
          return login;
        }
      } catch (ImageException e) {
        throw unanswered("pull secret " + name + ": " + e.getMessage());
      }
    }
    return Optional.ofNullable(settings.credentials())
        .flatMap(
            source ->
                lookUp(
                    "finding credentials for " + repository,
                    () -> source.find(repository.registry(), repository.name(), deadline)));
  }

  PublicKey key(String uri, Deadline deadline) {
    try {
      return uri.startsWith(SECRET_SCHEME)
          ? keyInSecret(uri.substring(SECRET_SCHEME.length()), deadline)
          : managedKey(uri, deadline);
    } catch (ImageException e) {
      throw e.prefixed("failed to load public key from " + uri + ": ");
    }
  }

  boolean isRevoked(X509Certificate certificate, X509Certificate issuer, Deadline deadline) {
    String what = "checking " + certificate.getSubjectX500Principal() + " for revocation";
    RevocationSource source =
        Optional.ofNullable(settings.revocation())
            .orElseThrow(() -> missing(what, "ImageSettings.revocation"));
    return lookUp(what, () -> source.isRevoked(certificate, issuer, deadline))
        .orElseThrow(() -> unanswered(what + " gave no answer"));
  }

  private PublicKey keyInSecret(String location, Deadline deadline) {
    String[] parts = location.split("/", -1);
    if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
      throw rejected("a Secret is named as k8s://<namespace>/<secret>");
    }
    JsonNode secret =
        secret(parts[0], parts[1], deadline)
            .orElseThrow(() -> rejected("secrets \"" + parts[1] + "\" not found"));
    byte[] pem =
        Secrets.value(secret, "cosign.pub")
            .orElseThrow(() -> rejected("the Secret has no key cosign.pub"));
    return Pem.publicKeys(new String(pem, UTF_8)).get(0);
  }

  private PublicKey managedKey(String uri, Deadline deadline) {
    KeySource source =
        Optional.ofNullable(settings.keys())
            .orElseThrow(() -> missing("that", "ImageSettings.keys"));
    return lookUp("the key source", () -> source.find(uri, deadline))
        .orElseThrow(() -> rejected("there is no such key"));
  }

  private Optional<JsonNode> secret(String namespace, String name, Deadline deadline) {
    String what = "reading Secret " + namespace + "/" + name;
    ResourceSource source = resources;
    if (source == null) {
      throw missing(what, "resources");
    }
    return lookUp(what, () -> source.get("v1", "Secret", namespace, name, deadline));
  }

  private static ImageException missing(String what, String setting) {
    return unanswered(what + " needs a source, but the engine was given no `" + setting + "`");
  }

  private static <T> Optional<T> lookUp(String what, Supplier<Lookup<T>> call) {
    Lookup<T> answer = guarded(what, call);
    if (answer.failure().isPresent()) {
      throw unanswered(what + " failed: " + answer.failure().get());
    }
    return answer.value();
  }

  private static <T> T guarded(String what, Supplier<T> call) {
    try {
      return requireNonNull(call.get(), "it returned null");
    } catch (AbortException e) {
      throw e;
    } catch (RuntimeException e) {
      throw unanswered(what + " failed: " + e);
    }
  }
}
