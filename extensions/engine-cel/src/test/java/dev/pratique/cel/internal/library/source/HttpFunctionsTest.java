package dev.pratique.cel.internal.library.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpServer;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import dev.pratique.internal.value.json.Json;
import dev.pratique.source.HttpCalls;
import dev.pratique.source.InMemoryCluster;
import dev.pratique.spi.CallHandler;
import dev.pratique.spi.Lookup;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpFunctionsTest {
  private static final String STORED =
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: own, namespace: shop}, data: {url: 'https://a.test/v1'}}";

  private final List<String> urls = new ArrayList<>();

  private static RuleResult run(
      CallHandler handler, String variable, String expression, String sent) {
    String policy =
        """
        apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: p}
        spec:
          matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]}
          variables: [{name: v, expression: %s}]
          validations: [{expression: %s}]
        """
            .formatted(TextNode.valueOf(variable), TextNode.valueOf(expression));
    String resource =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: own, namespace: shop}, data: {x: %s}}"
            .formatted(TextNode.valueOf(sent));
    return PolicyEngine.builder()
        .sources(InMemoryCluster.of(Manifests.text(STORED)))
        .serviceCalls(handler)
        .build()
        .compile(Manifests.text(policy))
        .orElseThrow()
        .evaluate(Request.create(resource))
        .results()
        .get(0);
  }

  private RuleResult get(String url, String sent) {
    return run(
        (call, deadline) -> {
          urls.add(call.url());
          return Lookup.found(Json.object());
        },
        url,
        "http.Get(variables.v).statusCode == 200 || true",
        sent);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      'https://a.test/users/' + object.data.x + '/ok' | a/b?c#d | https://a.test/users/a%2Fb%3Fc%23d/ok
      'https://a.test/?user=' + object.data.x + '&n=1' | a&admin=1 | https://a.test/?user=a%26admin%3D1&n=1
      'https://' + object.data.x + '.a.test/' | shop | https://shop.a.test/
      'https://a.test/' + (object.data.x + '/' + object.data.x.upperAscii()) | a%2f | https://a.test/a%252f/A%252F
      'https://a.test/%s?n=%d&q=%s'.format([object.data.x, size(object.data), object.data.x]) | a b? | https://a.test/a%20b%3F?n=1&q=a%20b%3F
      ['https://a.test', object.data.x, 'ok'].join('/') | a/b | https://a.test/a%2Fb/ok
      'https://a.test/' + object.data.x.split(',').join('/') | a?,b | https://a.test/a%3F/b
      'https://a.test/{a}/{b}'.replace('{a}', object.data.x).replace('{b}', 'c/d') | a/b | https://a.test/a%2Fb/c/d
      cel.bind(base, 'https://a.test/', [object.data.x].map(x, base + x)[0]) | a/b | https://a.test/a%2Fb
      object.data.x == '' ? 'https://a.test/all' : 'https://a.test/' + object.data.x | ~~ | https://a.test/all
      {'prod': 'https://a.test/a/b'}[object.data.x] + '?n=1' | prod | https://a.test/a/b?n=1
      ['https://a.test/a/b'].filter(u, u == object.data.x)[0] | https://a.test/a/b | https://a.test/a/b
      resource.Get('v1', 'configmaps', 'shop', 'own').data.url + '/' + object.data.x | a/b | https://a.test/v1/a%2Fb
      """)
  void aSendersValueFillsOnePlaceInTheUrl(String url, String sent, String expected) {
    assertThat(get(url, sent).message()).isEqualTo("success");
    assertThat(urls).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      object.data.x | https://b.test/
      'https://a.test' + object.data.x | @b.test/
      'https://' + object.data.x + '.a.test/' | b.test/
      'https://a.test/users/' + object.data.x | ../admin
      'https://a.test/users/' + object.data.x | ..
      'https://a.test/users/' + object.data.x | ~~
      'https://a.test/users/%s'.format([object.data.x]) | ..
      object.data.x.format(['a']) | https://b.test/%s
      ('https://a.test/' + object.data.x).lowerAscii() | A
      resource.Get('v1', 'configmaps', object.metadata.namespace, 'own').data.url | a
      resource.List('v1', 'configmaps', '').items[0].data.url | a
      """)
  void aValueThatWouldSteerTheCallEndsTheRule(String url, String sent) {
    assertThat(get(url, sent).message())
        .contains("a value that does not come from the policy cannot");
    assertThat(urls).isEmpty();
  }

  private static RuleResult call(int status, String body, String expression) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(status, 0);
          try (OutputStream out = exchange.getResponseBody()) {
            out.write(body.getBytes(UTF_8));
          }
        });
    server.start();
    try {
      String url = "http://localhost:" + server.getAddress().getPort() + "/";
      return run(HttpCalls.builder().allow(url).build(), "http.get('" + url + "')", expression, "");
    } finally {
      server.stop(0);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      200 | {"ok": true} | {'ok': true, 'statusCode': 200}
      403 | {"statusCode": 200} | {'statusCode': 403}
      201 | [1] | {'body': [1], 'statusCode': 201}
      404 | not here | {'body': null, 'statusCode': 404}
      500 | ~~ | {'body': null, 'statusCode': 500}
      """)
  void theReplyHasItsStatus(int status, String body, String expected) throws IOException {
    assertThat(call(status, body, "variables.v == " + expected).message()).isEqualTo("success");
  }

  @Test
  void aReplyPastALimitIsNotTakenForOneWithoutJson() throws IOException {
    assertThat(call(200, "[".repeat(300) + "]".repeat(300), "variables.v.body == null").message())
        .contains("(limit: depth)");
  }
}
