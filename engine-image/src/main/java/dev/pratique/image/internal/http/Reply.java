package dev.pratique.image.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.internal.value.http.AddressZone;
import dev.pratique.internal.value.json.Json;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** An HTTP response, from the address at which the redirects ended. */
final class Reply {
  private static final int MAX_TEXT = 300;
  private static final Pattern ERROR_CODE = Pattern.compile("[A-Z][A-Z_]*");

  private final HttpResponse<byte[]> response;

  private final AddressZone nextLimit;

  Reply(HttpResponse<byte[]> response, AddressZone nextLimit) {
    this.response = response;
    this.nextLimit = nextLimit;
  }

  /** Returns how far into the host's network an address that this reply names may lie. */
  AddressZone nextLimit() {
    return nextLimit;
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

  /** Returns whether a TLS port refused plain HTTP, as after the server was given a certificate. */
  boolean wantsTls() {
    return status() == 400
        && uri().getScheme().equalsIgnoreCase("http")
        && new String(body(), UTF_8).contains("HTTPS");
  }

  /** Returns what a reply other than 200 means. */
  ImageException failure() {
    if (status() == 401 || status() == 403) {
      return ImageException.loginRefused(problem());
    }
    return wantsTls() || isTransient() || status() / 100 != 4
        ? ImageException.unanswered(problem())
        : ImageException.rejected(problem());
  }

  /**
   * Says what went wrong. Only the distribution API's list of errors is quoted: whoever names an
   * image reads this, and the server may be no registry.
   */
  String problem() {
    String text = String.join("; ", errors());
    if (text.isEmpty()) {
      text = wantsTls() ? "the server wants HTTPS" : "unexpected status code " + status();
    }
    return response.request().method()
        + " "
        + Addresses.printable(uri())
        + ": "
        + Ascii.truncate(text, MAX_TEXT, "...");
  }

  private List<String> errors() {
    try {
      return Documents.list(Documents.object(body(), "the reply"), "errors", 100).stream()
          .filter(error -> ERROR_CODE.matcher(Json.text(error, "code")).matches())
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
