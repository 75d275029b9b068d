package dev.pratique.offline.internal.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Deadline;
import dev.pratique.PolicyEngine;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.Spelling;
import dev.pratique.internal.value.json.Json;
import dev.pratique.offline.internal.file.StrictFields;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.Lookup;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A suite's {@code apiCallResponses}: the replies to calls of services and of the API. */
public final class StubbedCalls {
  private static final List<String> METHODS = List.of("GET", "POST");

  /** The method is empty for any. */
  private record Target(String method, String url) {}

  private record Response(int status, JsonNode body) {}

  private final Map<Target, Response> responses = new HashMap<>();

  StubbedCalls(Field list) {
    StrictFields.elements(list).forEach(this::read);
  }

  private void read(Field written) {
    Field entry = StrictFields.only(written, "url", "urlPath", "method", "response");
    String url = StrictFields.text(entry.get("url")).strip();
    String path = StrictFields.text(entry.get("urlPath")).strip();
    if (url.isEmpty() == path.isEmpty()) {
      written.error(
          url.isEmpty() ? Code.MISSING_FIELD : Code.CONFLICTING_FIELDS,
          "a response needs exactly one of `url` and `urlPath`",
          "use `url` for a service, and `urlPath` for the Kubernetes API");
    }
    String method = StrictFields.text(entry.get("method")).toUpperCase(Locale.ROOT);
    if (!method.isEmpty() && !METHODS.contains(method)) {
      entry
          .get("method")
          .error(
              Code.INVALID_VALUE,
              "`" + method + "` is not a method",
              Spelling.help(method, METHODS));
    }
    Field response = StrictFields.only(entry.get("response"), "statusCode", "body");
    Field code = response.get("statusCode");
    int status = code.isPresent() ? code.intOr(-1) : 200;
    if (status != 0 && (status < 100 || status > 599)) {
      code.error(Code.INVALID_VALUE, "this is no HTTP status", "write a number from 100 to 599");
    }
    JsonNode body = response.get("body").isPresent() ? response.get("body").json() : Json.object();
    Response earlier =
        responses.put(
            new Target(method, url + path), new Response(status == 0 ? 200 : status, body));
    if (earlier != null) {
      written.error(
          Code.DUPLICATE_NAME, "there is another response for `" + url + path + "`", "remove one");
    }
  }

  /** Answers the calls that have a response, and leaves other calls of the API to the cluster. */
  public void addTo(PolicyEngine.Builder engine, CallHandler cluster) {
    if (!responses.isEmpty()) {
      engine
          .apiCalls(new Handler(cluster))
          .serviceCalls(
              new Handler(
                  (call, deadline) -> Lookup.failed("`apiCallResponses` has no response to it")));
    }
  }

  // The engine escapes the values that it puts into a URL; a suite's author need not.
  private Optional<Response> responseTo(CallHandler.Call call) {
    return Stream.of(call.url(), unescaped(call.url()))
        .flatMap(url -> Stream.of(new Target(call.method(), url), new Target("", url)))
        .map(responses::get)
        .filter(Objects::nonNull)
        .findFirst();
  }

  private static String unescaped(String url) {
    try {
      return URLDecoder.decode(url.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      return url;
    }
  }

  private final class Handler implements CallHandler {
    private final CallHandler others;

    Handler(CallHandler others) {
      this.others = others;
    }

    @Override
    public Lookup<JsonNode> call(Call call, Deadline deadline) {
      Response response = responseTo(call).orElse(null);
      if (response == null) {
        return others.call(call, deadline);
      }
      if (response.status == 404) {
        return Lookup.absent();
      }
      return response.status / 100 == 2
          ? Lookup.found(response.body)
          : Lookup.failed("HTTP " + response.status);
    }

    @Override
    public boolean onlyReads(Call call) {
      return true;
    }

    // In Kyverno's suites CEL finds the body under `body`, although a real object reply has its
    // fields at the top.
    @Override
    public Lookup<Reply> exchange(Call call, Deadline deadline) {
      return responseTo(call)
          .map(
              response ->
                  Lookup.found(Reply.of(response.status, Json.object().set("body", response.body))))
          .orElseGet(() -> others.exchange(call, deadline));
    }
  }
}
