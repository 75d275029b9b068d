package dev.pratique.image.internal.credentials;

import static dev.pratique.image.internal.crypto.ImageException.rejected;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.spi.Credentials;
import dev.pratique.internal.value.image.ImagePatterns;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The content of a Docker configuration file, which is also what a pull secret holds. */
public record Logins(JsonNode config) {
  /** Reads a Secret of either pull secret type; any other has no logins. */
  public static Logins ofSecret(JsonNode secret) {
    Optional<byte[]> current = Secrets.value(secret, ".dockerconfigjson");
    if (current.isPresent()) {
      return new Logins(Documents.object(current.get(), ".dockerconfigjson"));
    }
    ObjectNode config = Json.object();
    Secrets.value(secret, ".dockercfg")
        .ifPresent(auths -> config.set("auths", Documents.object(auths, ".dockercfg")));
    return new Logins(config);
  }

  /** Returns the name of the credential helper for a registry; empty if there is none. */
  public String helper(String registry) {
    for (Map.Entry<String, JsonNode> helper : config.path("credHelpers").properties()) {
      if (covers(helper.getKey(), registry, "")) {
        return helper.getValue().asText();
      }
    }
    return Json.text(config, "credsStore");
  }

  /** Returns the login under the most specific key that covers the repository. */
  public Optional<Credentials> find(String registry, String repository) {
    return config.path("auths").properties().stream()
        .filter(entry -> covers(entry.getKey(), registry, repository))
        .sorted(Comparator.comparingInt(entry -> -location(entry.getKey()).length()))
        .flatMap(entry -> credentials(entry.getValue()).stream())
        .findFirst();
  }

  /** Drops what tools write around a key: a scheme, and the version of the API. */
  private static String location(String key) {
    String location = key.contains("://") ? key.substring(key.indexOf("://") + 3) : key;
    location = location.endsWith("/") ? location : location + "/";
    int slash = location.indexOf('/');
    String path = location.substring(slash);
    return ImagePatterns.canonicalHost(location.substring(0, slash))
        + (path.startsWith("/v1/") || path.startsWith("/v2/") ? path.substring(3) : path);
  }

  // As for the kubelet, a star stands for one label of the host's name.
  private static boolean covers(String key, String registry, String repository) {
    String location = location(key);
    int slash = location.indexOf('/');
    String[] patterns = labels(location.substring(0, slash));
    String[] labels = labels(registry);
    return patterns.length == labels.length
        && IntStream.range(0, labels.length).allMatch(i -> Wildcard.matches(patterns[i], labels[i]))
        && ("/" + repository + "/").startsWith(location.substring(slash));
  }

  private static String[] labels(String host) {
    return host.replace(":", ".:").split("\\.", -1);
  }

  private static Optional<Credentials> credentials(JsonNode entry) {
    if (!Json.text(entry, "registrytoken").isEmpty()) {
      return Optional.of(Credentials.registryToken(Json.text(entry, "registrytoken")));
    }
    if (!Json.text(entry, "identitytoken").isEmpty()) {
      return Optional.of(Credentials.identityToken(Json.text(entry, "identitytoken")));
    }
    if (!Json.text(entry, "auth").isEmpty()) {
      String[] login = new String(Documents.binary(entry, "auth"), UTF_8).strip().split(":", 2);
      if (login.length < 2) {
        throw rejected("auth is not of the form user:password");
      }
      return Optional.of(Credentials.password(login[0], login[1]));
    }
    return Json.text(entry, "username").isEmpty()
        ? Optional.empty()
        : Optional.of(
            Credentials.password(Json.text(entry, "username"), Json.text(entry, "password")));
  }
}
