package dev.pratique.kubernetes.internal.background;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.BaseEncoding;
import java.util.ArrayList;
import java.util.List;

/** Keeps what a Secret holds out of reports and the log, which more people may read. */
public final class SecretValues {
  private static final String WITHHELD = "withheld, since it may quote the Secret";

  /** A shorter value, such as {@code true}, turns up in texts by chance. */
  private static final int SHORTEST_VALUE = 6;

  /** Searching a longer text for each of thousands of values would hold up the scan. */
  private static final int LONGEST_TEXT = 4096;

  private final List<String> values = new ArrayList<>();

  public SecretValues(JsonNode resource) {
    for (JsonNode value :
        Outlines.isSecret(resource) ? resource.path("data") : List.<JsonNode>of()) {
      String encoded = value.asText();
      values.add(encoded);
      if (BaseEncoding.base64().canDecode(encoded)) {
        values.add(new String(BaseEncoding.base64().decode(encoded), UTF_8).strip());
      }
    }
    values.removeIf(value -> value.length() < SHORTEST_VALUE);
  }

  /** Returns the text, or a notice in its place if it has one of the values in it. */
  public String withheldFrom(String text) {
    return areIn(text) ? WITHHELD : text;
  }

  public boolean areIn(String text) {
    return !values.isEmpty()
        && (text.length() > LONGEST_TEXT || values.stream().anyMatch(text::contains));
  }
}
