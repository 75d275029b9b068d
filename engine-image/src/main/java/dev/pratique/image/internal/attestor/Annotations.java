package dev.pratique.image.internal.attestor;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.ImageException;

/** The key-value pairs that a policy wants a signer to have added. */
public final class Annotations {
  private Annotations() {}

  public static boolean areAmong(JsonNode wanted, JsonNode signed) {
    return wanted.properties().stream()
        .allMatch(pair -> pair.getValue().asText().equals(signed.path(pair.getKey()).textValue()));
  }

  static ImageException mismatch() {
    return rejected("no signature matched the required annotations");
  }
}
