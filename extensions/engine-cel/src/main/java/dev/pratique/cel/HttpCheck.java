package dev.pratique.cel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.pratique.Incubating;
import dev.pratique.internal.value.json.Json;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** An HTTP request that is to be authorized. Immutable: each {@code with} method returns a copy. */
@Incubating
public final class HttpCheck {
  private final ObjectNode attributes;

  private HttpCheck(ObjectNode attributes) {
    this.attributes = attributes;
  }

  /**
   * Starts with a request that has no headers and no body. Policies see the path and the query
   * decoded.
   *
   * @param uri absolute, or only a path with its query
   */
  public static HttpCheck of(String method, URI uri) {
    String authority = Objects.toString(uri.getAuthority(), "");
    ObjectNode attributes =
        Json.object()
            .put("method", requireNonNull(method))
            .put("scheme", Objects.toString(uri.getScheme(), ""))
            .put("host", authority.substring(authority.lastIndexOf('@') + 1))
            .put("path", Objects.toString(uri.getPath(), ""))
            .put("fragment", Objects.toString(uri.getFragment(), ""))
            .put("protocol", "HTTP/1.1");
    attributes.putObject("header");
    ObjectNode query = attributes.putObject("query");
    for (String pair :
        Splitter.on('&').omitEmptyStrings().split(Objects.toString(uri.getRawQuery(), ""))) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
      append(
          query,
          URLDecoder.decode(parts.get(0), UTF_8),
          parts.size() == 1 ? "" : URLDecoder.decode(parts.get(1), UTF_8));
    }
    return new HttpCheck(attributes);
  }

  /**
   * Adds a value to a header. Policies see its name as Go spells it, such as {@code X-Request-Id}.
   */
  public HttpCheck withHeader(String name, String value) {
    return withHeaders(Map.of(name, List.of(value)));
  }

  /**
   * Adds the values of several headers. A {@code Host} header gives the host if the URI has none.
   */
  public HttpCheck withHeaders(Map<String, ? extends List<String>> headers) {
    ObjectNode copy = attributes.deepCopy();
    headers.forEach(
        (name, values) ->
            values.forEach(
                value -> append((ObjectNode) copy.get("header"), canonical(name), value)));
    if (Json.text(copy, "host").isEmpty()) {
      copy.put("host", copy.at("/header/Host/0").asText());
    }
    return new HttpCheck(copy);
  }

  /** Sets the body, and with it the content length. */
  public HttpCheck withBody(byte[] body) {
    return new HttpCheck(
        Json.shallowCopy(attributes)
            .put("body", Base64.getEncoder().encodeToString(body))
            .put("contentLength", body.length));
  }

  /** Sets the protocol, which is {@code HTTP/1.1} by default. */
  public HttpCheck withProtocol(String protocol) {
    return new HttpCheck(Json.shallowCopy(attributes).put("protocol", requireNonNull(protocol)));
  }

  JsonNode toJson() {
    return Json.object().set("attributes", attributes);
  }

  private static void append(ObjectNode lists, String name, String value) {
    (lists.has(name) ? (ArrayNode) lists.get(name) : lists.putArray(name))
        .add(requireNonNull(value));
  }

  private static String canonical(String header) {
    char[] name = header.toLowerCase(Locale.ROOT).toCharArray();
    for (int i = 0; i < name.length; i++) {
      name[i] = i == 0 || name[i - 1] == '-' ? Character.toUpperCase(name[i]) : name[i];
    }
    return new String(name);
  }

  /** Leaves out the query, the headers and the body, which tend to hold credentials. */
  @Override
  public String toString() {
    return Json.text(attributes, "method") + " " + Json.text(attributes, "path");
  }
}
