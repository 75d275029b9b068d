package dev.pratique.image.internal.crypto;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Reads JSON that comes from a registry, within bounds. */
public final class Documents {
  /** The most bytes that a signature, bundle or attestation may have. */
  public static final int MAX_BYTES = 128 << 20;

  private static final Limits ENVELOPE =
      Limits.defaults().withDocumentSize(MAX_BYTES).withDocumentValues(250_000);
  private static final int FEWEST_BYTES_PER_VALUE = 6;

  private static final int MAX_QUOTED = 120;

  private Documents() {}

  /**
   * Parses any JSON value, which may be as large as an SBOM; {@code what} names it in the error.
   */
  public static JsonNode value(byte[] json, String what) {
    int values = Math.max(Limits.defaults().documentValues(), json.length / FEWEST_BYTES_PER_VALUE);
    return parse(json, what, ENVELOPE.withDocumentValues(values));
  }

  private static JsonNode parse(byte[] json, String what, Limits limits) {
    requireBounded(json, what);
    try {
      return JsonText.parse(json, limits);
    } catch (AbortException e) {
      throw ImageException.pastLimit(what + " is too complex: " + e.getMessage());
    } catch (EvaluationException e) {
      // The parser's own text quotes the input, which may hold a credential.
      throw rejected(what + " is not valid JSON");
    }
  }

  /** Parses a manifest, an envelope or a reply, which have few values however long they are. */
  public static JsonNode object(byte[] json, String what) {
    JsonNode value = parse(json, what, ENVELOPE);
    if (!value.isObject()) {
      throw rejected(what + " is not a JSON object");
    }
    return value;
  }

  public static void requireBounded(byte[] content, String what) {
    if (content.length > MAX_BYTES) {
      throw rejected(what + " is larger than " + MAX_BYTES + " bytes");
    }
  }

  /** Returns the elements of a list field that may be absent. */
  public static List<JsonNode> list(JsonNode parent, String field, int limit) {
    JsonNode value = parent.path(field);
    if (!value.isArray() && parent.hasNonNull(field)) {
      throw rejected(field + " is not a list");
    }
    if (value.size() > limit) {
      throw rejected(field + " has more than " + limit + " entries");
    }
    List<JsonNode> elements = new ArrayList<>(value.size());
    value.forEach(elements::add);
    return elements;
  }

  /** Returns a count or index, which Protocol Buffers write as text and leave out when zero. */
  public static long count(JsonNode parent, String field) {
    try {
      long value = parent.hasNonNull(field) ? Long.parseLong(parent.get(field).asText()) : 0;
      if (value < 0) {
        throw rejected(field + " is negative");
      }
      return value;
    } catch (NumberFormatException e) {
      throw rejected(field + " is not a whole number");
    }
  }

  /** Decodes a base64 field that has to be there. */
  public static byte[] binary(JsonNode parent, String field) {
    String text = Json.text(parent, field);
    if (text.isEmpty()) {
      throw rejected(field + " is missing");
    }
    return base64(text, field);
  }

  /** Decodes either base64 alphabet, with or without padding and line breaks. */
  public static byte[] base64(String text, String what) {
    try {
      return Base64.getDecoder()
          .decode(text.replace("\n", "").replace("\r", "").replace('-', '+').replace('_', '/'));
    } catch (IllegalArgumentException e) {
      throw rejected(what + " is not valid base64");
    }
  }

  public static Instant instant(String text, String what) {
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeException e) {
      throw rejected(what + " is not an RFC 3339 time");
    }
  }

  public static Instant epochSecond(long seconds, String what) {
    if (seconds < 0 || seconds > 253_402_300_799L) {
      throw rejected(what + " does not lie between the years 1970 and 9999");
    }
    return Instant.ofEpochSecond(seconds);
  }

  /** Shortens untrusted text for a message. */
  public static String quoted(String text) {
    return JsonText.write(
        TextNode.valueOf(
            text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text));
  }
}
