package dev.pratique.cel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.RuleResult;
import java.net.URI;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestAuthorizerTest {
  private static final String ADMINS_ONLY =
      """
      apiVersion: policies.kyverno.io/v1
      kind: ValidatingPolicy
      metadata: {name: admins-only}
      spec:
        evaluation: {mode: HTTP}
        matchConditions:
        - {name: admin, expression: object.attributes.path.startsWith('/admin')}
        validations:
        - expression: >-
            'admin' in object.attributes.header[?'X-Role'].orValue([])
              ? http.Allowed().Response()
              : http.Denied('admins only').Response()
      ---
      """;

  private static String policy(String name, String mode, String validation, String more) {
    return """
        apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: %s}
        spec:
          evaluation: {mode: %s}
          validations: [{expression: "%s"}]
          %s
        ---
        """
        .formatted(name, mode, validation, more);
  }

  private static PolicySet compile(String policies) {
    return PolicyEngine.create().compile(Manifests.text(policies)).orElseThrow();
  }

  private static Authorization get(String policies, String uri) {
    return RequestAuthorizer.of(compile(policies)).checkHttp(HttpCheck.of("GET", URI.create(uri)));
  }

  @Test
  void authorizesAnHttpRequest() {
    PolicySet policies = compile(ADMINS_ONLY);
    RequestAuthorizer authorizer = RequestAuthorizer.of(policies);
    HttpCheck request =
        HttpCheck.of("GET", URI.create("/admin/users")).withHeader("x-role", "guest");
    Authorization answer = authorizer.checkHttp(request);

    assertThat(answer.allowed()).isFalse();
    assertThat(answer.statusCode()).isEqualTo(403);
    assertThat(answer.reason()).isEqualTo("admins only");
    assertThat(answer.decidedBy().orElseThrow().message())
        .isEqualTo("request denied, reason: admins only");
    assertThat(authorizer.checkHttp(request.withHeader("X-ROLE", "admin")).allowed()).isTrue();
    assertThat(get(ADMINS_ONLY, "/%61dmin").reason()).isEqualTo("admins only");
  }

  @Test
  void aPolicySeesAllOfTheRequest() {
    String echo =
        "http.Denied([object.attributes].map(a, [a.method, a.scheme, a.host, a.query.q.join('|'), string(a.body), string(a.contentLength)].join(' '))[0]).Response()";
    HttpCheck request =
        HttpCheck.of("POST", URI.create("https://u:secret@shop.example:8443/?q=a+b&q=%26&q"))
            .withBody("hi".getBytes(UTF_8));
    assertThat(
            RequestAuthorizer.of(compile(policy("p", "HTTP", echo, "")))
                .checkHttp(request)
                .reason())
        .isEqualTo("POST https shop.example:8443 a b|&| hi 2");
  }

  @Test
  void anUnansweredRequestIsDeniedUnlessTheHostSaysOtherwise() {
    HttpCheck request = HttpCheck.of("GET", URI.create("/shop"));
    RequestAuthorizer authorizer = RequestAuthorizer.of(compile(ADMINS_ONLY));
    assertThat(authorizer.checkHttp(request).allowed()).isFalse();
    assertThat(authorizer.checkHttp(request).decision().results())
        .extracting(RuleResult::message)
        .containsExactly("request does not match");
    assertThat(authorizer.allowingUnanswered().checkHttp(request).allowed()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      http.Denied('no').Response() | ~~ | a
      null | ~~ | b
      1 / 0 == 1 ? http.Allowed().Response() : null | ~~ | a
      1 / 0 == 1 ? http.Allowed().Response() : null | failurePolicy: Ignore | b
      http.Denied('no').Response() | validationActions: [Audit] | b
      http.Allowed().Response() | validationActions: [Audit] | b
      """)
  void theFirstPolicyWithASayDecides(String first, String more, String deciding) {
    Authorization answer =
        get(
            policy("a", "HTTP", first, more) + policy("b", "HTTP", "http.Allowed().Response()", ""),
            "/");
    assertThat(answer.decidedBy().orElseThrow().policy().name()).isEqualTo(deciding);
    assertThat(answer.allowed()).isEqualTo(deciding.equals("b"));
  }

  @Test
  void authorizesEnvoysCheckRequest() {
    RequestAuthorizer authorizer =
        RequestAuthorizer.of(
            compile(
                policy(
                    "p",
                    "Envoy",
                    "object.attributes.request.http.method == 'GET' ? envoy.Allowed().Response() : envoy.Denied(405).WithBody('read only').Response()",
                    "")));
    String check = "{\"attributes\": {\"request\": {\"http\": {\"method\": \"%s\"}}}}";
    assertThat(authorizer.checkEnvoy(check.formatted("GET")).allowed()).isTrue();
    Authorization denied = authorizer.checkEnvoy(check.formatted("PUT"));
    assertThat(denied.statusCode()).isEqualTo(405);
    assertThat(denied.reason()).isEqualTo("read only");
    assertThat(denied.decidedBy().orElseThrow().message())
        .isEqualTo("request denied with status code 405");
    assertThat(authorizer.allowingUnanswered().checkEnvoy("{\"atributes\": {}}").allowed())
        .isFalse();
  }

  @Test
  void aPolicySeesOnlyRequestsOfItsMode() {
    PolicySet policies =
        compile(
            policy("h", "HTTP", "http.Allowed().Response()", "")
                + policy("e", "Envoy", "envoy.Allowed().Response()", "")
                + policy("j", "JSON", "true", ""));
    assertThat(
            Stream.of(Request.httpCheck("{}"), Request.envoyCheck("{}"), Request.payload("{}"))
                .flatMap(request -> policies.evaluate(request).results().stream()))
        .extracting(result -> result.policy().name())
        .containsExactly("h", "e", "j");
  }
}
