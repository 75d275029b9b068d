package dev.pratique.image.internal.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.internal.value.json.Json;
import java.util.Optional;

/** Reads Kubernetes Secrets, stored ones and those in files. */
public final class Secrets {
  private Secrets() {}

  public static Optional<byte[]> value(JsonNode secret, String key) {
    if (secret.path("stringData").hasNonNull(key)) {
      return Optional.of(Json.text(secret.get("stringData"), key).getBytes(UTF_8));
    }
    return secret.path("data").hasNonNull(key)
        ? Optional.of(Documents.binary(secret.get("data"), key))
        : Optional.empty();
  }
}
