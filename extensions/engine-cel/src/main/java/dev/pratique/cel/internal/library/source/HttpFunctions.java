package dev.pratique.cel.internal.library.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Implementation;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.function.TextPiece;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.OpaqueValue;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.url.CallUrl;
import dev.pratique.spi.CallHandler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code http.Get}, {@code http.Post} and {@code http.Client}. */
public final class HttpFunctions {
  private static final String CLIENT = "http.Context";
  private static final List<String> GET = List.of("string", "string, map<string, string>");
  private static final List<String> POST =
      List.of("string, dyn", "string, dyn, map<string, string>");

  private record Client(String caBundle) implements OpaqueValue {
    @Override
    public String typeName() {
      return CLIENT;
    }
  }

  private HttpFunctions() {}

  static void declare(String name, Overloads overloads) {
    switch (name) {
      case "http.client" ->
          overloads.function("string -> " + CLIENT, call -> new Client(call.string(0)));
      case "http.get" -> overloads.functions(GET, "# -> dyn", sending("GET"));
      case "http.post" -> overloads.functions(POST, "# -> dyn", sending("POST"));
      case "get" -> overloads.methods(GET, CLIENT + ", # -> dyn", sending("GET"));
      default -> overloads.methods(POST, CLIENT + ", # -> dyn", sending("POST"));
    }
  }

  private static Implementation sending(String method) {
    return SourceLibrary.reading(
        (call, access) -> {
          Optional<String> caBundle =
              call.get(0) instanceof Client client
                  ? Optional.of(client.caBundle)
                  : Optional.empty();
          int next = caBundle.isPresent() ? 1 : 0;
          String url = url(call, next++);
          Optional<JsonNode> body =
              method.equals("POST") ? Optional.of(call.jsonToWrite(next++)) : Optional.empty();
          Map<String, String> headers =
              next < call.count() ? headers(call.jsonToWrite(next)) : Map.of();
          return withStatus(
              call.budget(),
              access
                  .context()
                  .environment()
                  .sources()
                  .serviceReply(
                      new HttpCall(
                          method, url, headers, body, caBundle.filter(pem -> !pem.isEmpty()))));
        });
  }

  /**
   * Returns the JSON at the URL that is a call's first argument. Any status but 2xx is an error.
   */
  public static JsonNode fetch(Call call, SourceAccess access) {
    HttpCall get = new HttpCall("GET", url(call, 0), Map.of(), Optional.empty(), Optional.empty());
    JsonNode reply = access.context().environment().sources().serviceCall(get);
    if (reply == null) {
      throw new CelException(get + " failed: HTTP 404");
    }
    return reply;
  }

  /** Escapes what the policy's author did not write, as an {@code apiCall} does. */
  private static String url(Call call, int index) {
    List<String> authored = new ArrayList<>();
    List<String> foreign = new ArrayList<>();
    StringBuilder run = new StringBuilder();
    for (TextPiece piece : call.pieces(index)) {
      if (piece.isForeign()) {
        authored.add(run.toString());
        run.setLength(0);
        foreign.add(piece.text());
      } else {
        run.append(piece.text());
      }
    }
    authored.add(run.toString());
    return call.built(CallUrl.join(authored, foreign, true, call.budget()));
  }

  /** No status is an error: the policy reads it from the reply. */
  private static JsonNode withStatus(Budget budget, CallHandler.Reply reply) {
    JsonNode body = reply.body().orElse(NullNode.getInstance());
    budget.grow(48L * body.size());
    ObjectNode result = body.isObject() ? Json.shallowCopy(body) : Json.object().set("body", body);
    return result.put("statusCode", reply.status());
  }

  private static Map<String, String> headers(JsonNode written) {
    Map<String, String> headers = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> header : written.properties()) {
      String value = header.getValue().asText();
      if (CharMatcher.javaIsoControl()
          .and(CharMatcher.isNot('\t'))
          .matchesAnyOf(header.getKey() + value)) {
        throw new CelException("a header cannot hold a line break or another control character");
      }
      headers.put(header.getKey(), value);
    }
    return Collections.unmodifiableMap(headers);
  }
}
