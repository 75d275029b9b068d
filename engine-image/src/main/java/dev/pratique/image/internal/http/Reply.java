package dev.pratique.image.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.internal.value.json.Json;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** An HTTP response, from the address at which the redirects ended. */
final class Reply {
  private static final int MAX_TEXT = 300;

  private final HttpResponse<byte[]> response;

  Reply(HttpResponse<byte[]> response) {
    this.response = response;
  }

  int status() {
    return response.statusCode();
  }

  URI uri() {
    return response.uri();
  }

  byte[] body() {
    return response.body();
  }

  String header(String name) {
    return response.headers().firstValue(name).orElse("");
  }

  List<String> headers(String name) {
    return response.headers().allValues(name);
  }

  /** Returns whether the same request may succeed later. */
  boolean isTransient() {
    return switch (status()) {
      case 408, 429, 500, 502, 503, 504 -> true;
      default -> false;
    };
  }

  /** Returns whether a TLS port refused plain HTTP, having been too slow for the probe. */
  boolean wantsTls() {
    return status() == 400
        && uri().getScheme().equalsIgnoreCase("http")
        && new String(body(), UTF_8).contains("HTTPS");
  }

  /** Returns what a reply other than 200 means. */
  ImageException failure() {
    return wantsTls() || isTransient() || status() / 100 != 4
        ? ImageException.unanswered(problem())
        : ImageException.rejected(problem());
  }

  /** Says what went wrong, from the error list of the distribution API if the body is one. */
  String problem() {
    List<String> errors = errors();
    String text = errors.isEmpty() ? new String(body(), UTF_8).strip() : String.join("; ", errors);
    text = text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text;
    if (errors.isEmpty()) {
      text = "unexpected status code " + status() + (text.isEmpty() ? "" : ": " + text);
    }
    return response.request().method() + " " + Addresses.printable(uri()) + ": " + text;
  }

  private List<String> errors() {
    try {
      return Documents.list(Documents.object(body(), "the reply"), "errors", 100).stream()
          .map(
              error ->
                  Json.text(error, "code")
                      + ": "
                      + Json.text(error, "message")
                      + (error.hasNonNull("detail") ? "; " + detail(error.get("detail")) : ""))
          .toList();
    } catch (ImageException e) {
      return List.of();
    }
  }

  // Kyverno's messages show the detail as Go prints it.
  private static String detail(JsonNode value) {
    if (value.isObject()) {
      return value.properties().stream()
          .sorted(Map.Entry.comparingByKey())
          .map(field -> field.getKey() + ":" + detail(field.getValue()))
          .collect(Collectors.joining(" ", "map[", "]"));
    }
    List<String> elements = new ArrayList<>();
    value.forEach(element -> elements.add(detail(element)));
    return value.isArray() ? "[" + String.join(" ", elements) + "]" : value.asText();
  }
}
