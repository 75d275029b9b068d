package dev.pratique.internal.classic.context;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.pratique.internal.classic.jmespath.Values;
import dev.pratique.internal.classic.model.CallSpec;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Sources;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.CallHandler;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The request of an {@code apiCall}, in a rule's context or in a GlobalContextEntry. */
final class CallTemplate {
  private static final CharMatcher IN_HEADER_NAME =
      CharMatcher.inRange('!', '~').and(CharMatcher.noneOf("\"(),/:;<=>?@[\\]{}"));

  /** A call with its variables substituted. */
  record Request(
      String method,
      String url,
      Map<String, String> headers,
      Optional<JsonNode> body,
      Optional<String> caBundle,
      boolean isService)
      implements CallHandler.Call {
    /** Returns the reply; throws {@link EvaluationException} if there is none. */
    JsonNode send(Sources sources) {
      JsonNode reply = isService ? sources.serviceCall(this) : sources.apiCall(this);
      if (reply == null) {
        throw new EvaluationException(
            isService
                ? "HTTP 404 Not Found"
                : "failed to "
                    + method
                    + " resource with raw url: "
                    + url
                    + ": the server could not find the requested resource");
      }
      return reply;
    }

    /** Leaves out the headers, which tend to hold credentials. */
    @Override
    public String toString() {
      return method + " " + url;
    }
  }

  private record Pair(Template key, Template value) {
    static List<Pair> compile(
        List<CallSpec.KeyValue> pairs, Field call, TemplateCompiler templates) {
      return pairs.stream()
          .map(
              pair ->
                  new Pair(
                      templates.compile(pair.key(), call), templates.compile(pair.value(), call)))
          .toList();
    }
  }

  private final String method;
  private final boolean isService;
  private final String written;
  private final UrlTemplate url;
  private final List<Pair> headers;
  private final List<Pair> data;
  private final Template caBundle;

  CallTemplate(CallSpec call, TemplateCompiler templates) {
    this.method = call.method();
    this.isService = call.isService();
    this.written = call.url().text();
    this.url =
        new UrlTemplate(templates.compileInterpolation(call.url(), call.source()), isService);
    this.headers = Pair.compile(call.headers(), call.source(), templates);
    this.data = Pair.compile(call.data(), call.source(), templates);
    this.caBundle = templates.compile(call.caBundle(), call.source());
  }

  /** Returns the path or URL as the policy has it. */
  String written() {
    return written;
  }

  Request render(Scope scope) {
    return new Request(
        method,
        url.render(scope),
        headers(scope),
        method.equals("POST") ? Optional.of(body(scope)) : Optional.empty(),
        Optional.ofNullable(caBundle.render(scope).textValue()).filter(pem -> !pem.isEmpty()),
        isService);
  }

  private Map<String, String> headers(Scope scope) {
    Map<String, String> all = new LinkedHashMap<>();
    for (Pair header : headers) {
      String key = header.key.render(scope).asText();
      String value = header.value.render(scope).asText("");
      if (CharMatcher.javaIsoControl().and(CharMatcher.isNot('\t')).matchesAnyOf(key + value)) {
        throw new EvaluationException(
            "a header cannot hold a line break or another control character");
      }
      if (key.isEmpty() || !IN_HEADER_NAME.matchesAllOf(key)) {
        throw new EvaluationException(GoText.quote(key) + " is no valid name for a header");
      }
      all.merge(key, value, (first, second) -> first + ", " + second);
    }
    return Collections.unmodifiableMap(all);
  }

  private JsonNode body(Scope scope) {
    ObjectNode body = Json.object();
    for (Pair item : data) {
      body.set(item.key.render(scope).asText(), item.value.render(scope));
    }
    Values.checkSize(body, scope.environment().budget());
    return body;
  }
}
