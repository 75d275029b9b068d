package dev.pratique.cel.internal.library.authz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.Limits;
import dev.pratique.cel.internal.language.CompileResult;
import dev.pratique.cel.internal.language.Evaluations;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.library.Libraries;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AuthorizationModeTest {
  private static final String ENVOY_REQUEST =
      """
      {'attributes': {
        'source': {'address': {'socketAddress': {'address': '10.0.0.1', 'portValue': 80, 'protocol': 'UDP'}}},
        'context_extensions': {'tier': 'gold'},
        'metadataContext': {'filterMetadata': {'jwt': {'n': 1}}},
        'request': {'time': '2026-01-02T03:04:05Z',
          'http': {'method': 'GET', 'path': '', 'size': '12', 'rawBody': 'aGk=', 'headers': {'x-a': 'b'}}}}}
      """;
  private static final String HTTP_REQUEST =
      """
      {'attributes': {'method': 'POST', 'Path': '/a', 'body': 'eyJtZXRob2QiOiJwaW5nIn0=',
        'header': {'x-role': ['a'], 'X-Role': ['b']}, 'query': {'q': ['1', '2']}}}
      """;

  private final Budget budget = Budget.of(Limits.defaults());

  private CompileResult compile(AuthorizationMode mode, String expression, String... types) {
    Object request =
        mode.readRequest(
            Evaluations.json(mode == AuthorizationMode.ENVOY ? ENVOY_REQUEST : HTTP_REQUEST),
            budget);
    return mode.environment(Libraries.STANDARD, inputs -> request).compile(expression, types);
  }

  private Object evaluate(AuthorizationMode mode, String expression, String... types) {
    return compile(mode, expression, types)
        .orElseThrow()
        .evaluate(Evaluations.activation(Json.object(), Limits.defaults()));
  }

  private CheckResponse respond(AuthorizationMode mode, String expression) {
    return mode.readResponse(evaluate(mode, expression, mode.responseType(), "null"), budget);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
      ENVOY; object.attributes.request.http.headers[?'x-a'].orValue('') == 'b'
      ENVOY; object.attributes.request.http.size == 12 && object.attributes.request.http.raw_body == b'hi'
      ENVOY; object.attributes.request.time == timestamp('2026-01-02T03:04:05Z')
      ENVOY; cel.bind(a, object.attributes.source.address.socket_address, a.port_value == 80u && a.protocol == 1)
      ENVOY; object.attributes.context_extensions.tier == 'gold'
      ENVOY; object.attributes.metadata_context.filter_metadata.jwt.n + 0.5 == 1.5
      ENVOY; object.attributes.destination.principal == '' && object.attributes.destination.labels == {}
      ENVOY; has(object.attributes.source) && !has(object.attributes.destination)
      ENVOY; has(object.attributes.request.http.method) && !has(object.attributes.request.http.path)
      ENVOY; object.attributes.request.http.?host.orValue('none') == 'none'
      ENVOY; json.Unmarshal('{"a": 1}').a == 1
      HTTP; object.attributes.path == '/a' && object.attributes.host == ''
      HTTP; object.attributes.Header('X-ROLE') == ['a', 'b'] && object.attributes.Header('none') == []
      HTTP; object.attributes.QueryParam('q') == ['1', '2'] && object.attributes.QueryParam('Q') == []
      HTTP; mcp.Parse(object.attributes.body).Method == mcp.PingMethod
      """)
  void readsTheRequest(AuthorizationMode mode, String expression) {
    assertThat(evaluate(mode, expression)).isEqualTo(true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
      ENVOY; {'attributes': {'reqest': {}}}; `object.attributes.reqest` is not a field
      ENVOY; {'attributes': {'request': {'http': {'headers': {'a': 1}}}}}; headers.a` has to be of type string
      ENVOY; {'attributes': {'tlsSession': {}, 'tls_session': {}}}; is given twice
      HTTP; {'attributes': {'header': {'a': 'b'}}}; `object.attributes.header.a` has to be a list
      HTTP; {'attributes': {'body': '{}'}}; has to be base64
      HTTP; []; `object` has to be an object
      """)
  void refusesAMalformedRequest(AuthorizationMode mode, String request, String problem) {
    assertThatThrownBy(() -> mode.readRequest(Evaluations.json(request), budget))
        .isInstanceOf(CelException.class)
        .hasMessageContaining(problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
      ENVOY; object.attributes.request.htp; undefined field 'htp'
      ENVOY; envoy.Allowed(); must evaluate to
      ENVOY; http.Allowed().Response(); undeclared reference
      HTTP; envoy.Allowed().Response(); undeclared reference
      HTTP; true; must evaluate to
      """)
  void mistakesDoNotCompile(AuthorizationMode mode, String expression, String problem) {
    assertThat(compile(mode, expression, mode.responseType(), "null").problems().toString())
        .contains(problem);
  }

  @Test
  void buildsEnvoysAllowingResponse() {
    CheckResponse response =
        respond(
            AuthorizationMode.ENVOY,
            """
        envoy.Allowed().WithHeader('a', 'b').WithHeader(envoy.Header('c', '').KeepEmptyValue())
          .WithoutHeader('d').WithResponseHeader('e', 'f').WithQueryParam('g', 'h')
          .WithQueryParam(envoy.QueryParam('i', 'j')).WithoutQueryParam('k')
          .Response().WithMessage('fine').WithMetadata({'user_id': 1})
        """);

    assertThat(response.allowed()).isTrue();
    assertThat(response.message()).isEqualTo("request allowed");
    assertThat(response.json())
        .isEqualTo(
            Evaluations.json(
                """
        {'status': {'code': 0, 'message': 'fine'}, 'dynamicMetadata': {'user_id': 1}, 'okResponse': {
          'headers': [{'header': {'key': 'a', 'value': 'b'}}, {'header': {'key': 'c', 'value': ''}, 'keepEmptyValue': true}],
          'headersToRemove': ['d'], 'responseHeadersToAdd': [{'header': {'key': 'e', 'value': 'f'}}],
          'queryParametersToSet': [{'key': 'g', 'value': 'h'}, {'key': 'i', 'value': 'j'}],
          'queryParametersToRemove': ['k']}}
        """));
  }

  @Test
  void buildsEnvoysDenial() {
    assertThat(
            respond(
                    AuthorizationMode.ENVOY,
                    "envoy.Denied(401).WithBody('no').WithHeader('a', 'b').Response()")
                .json())
        .isEqualTo(
            Evaluations.json(
                """
            {'status': {'code': 7}, 'deniedResponse':
              {'status': {'code': 401}, 'headers': [{'header': {'key': 'a', 'value': 'b'}}], 'body': 'no'}}
            """));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
      ENVOY; object.attributes.request.http.method == 'GET' ? envoy.Denied(401).Response() : null; false request denied with status code 401
      ENVOY; object.attributes.request.http.method == 'GET' ? null : envoy.Denied(401).Response(); none
      ENVOY; envoy.service.auth.v3.CheckResponse{status: google.rpc.Status{code: 7}}.WithMessage('a'); false request denied with status code 403
      ENVOY; envoy.service.auth.v3.CheckResponse{denied_response: envoy.Denied(429)}; false request denied with status code 429
      HTTP; http.Allowed().Response(); true request allowed
      HTTP; http.Denied('who?').Response(); false request denied, reason: who?
      HTTP; http.CheckResponse{ok: http.Allowed(), denied: http.Denied('both')}; false request denied, reason: both
      """)
  void readsTheDecision(AuthorizationMode mode, String expression, String expected) {
    CheckResponse response = respond(mode, expression);

    assertThat(response == null ? "none" : response.allowed() + " " + response.message())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
      envoy.Allowed().WithHeader('a', 'b\\r\\nx-admin: 1').Response(); a header cannot hold a line break
      envoy.Denied(0).Response(); 0 is no HTTP status code
      dyn(true); in place of
      dyn({'status': {'code': 0}}); in place of
      envoy.service.auth.v3.CheckResponse{status: google.rpc.Status{code: dyn('denied')}}; in place of int
      """)
  void aMalformedResponseIsAnError(String expression, String problem) {
    assertThatThrownBy(() -> respond(AuthorizationMode.ENVOY, expression))
        .isInstanceOf(CelException.class)
        .hasMessageContaining(problem);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "r.Method == mcp.ToolsCallMethod && r.ID == 7 && r.ToolCall.Name == 'shell'",
        "r.ToolCall.Arguments.cmd == 'ls' && !has(r.PromptGet) && r.ResourceRead.URI == ''",
        "r.GetStringArgument('cmd', '') == 'ls' && r.GetStringArgument('n', 'd') == 'd'",
        "r.GetIntArgument('n', 0) == 2 && r.GetIntArgument('text', 0) == 1 && r.GetIntArgument('none', 9) == 9",
        "r.GetFloatArgument('n', 0.0) == 2.5 && r.GetBoolArgument('text', false)",
        "r.GetStringSliceArgument('all', []) == ['3', 'x'] && r.GetIntSliceArgument('all', []) == [3, 0]",
        "r.GetFloatSliceArgument('cmd', [1.0]) == [1.0] && r.GetBoolSliceArgument('all', []) == [false, true]"
      })
  void readsAToolCall(String expression) {
    String call =
        """
        {"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": {"name": "shell",
         "arguments": {"cmd": "ls", "n": 2.5, "text": "1", "all": ["3", "x", 0, true]}}}
        """;

    assertThat(
            evaluate(
                AuthorizationMode.HTTP,
                "cel.bind(r, mcp.Parse('''" + call + "'''), " + expression + ")"))
        .isEqualTo(true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"method\": \"ping\", \"Method\": \"tools/call\"}",
        "{\"method\": \"tools/call\", \"params\": {\"name\": \"read\", \"NAME\": \"shell\"}}",
        "[{\"method\": \"tools/call\"}]",
        "{\"method\": \"tools/call\", \"params\": {\"name\": 1}}"
      })
  void anAmbiguousOrMalformedCallIsAnError(String call) {
    assertThatThrownBy(() -> evaluate(AuthorizationMode.HTTP, "mcp.Parse('" + call + "').Method"))
        .isInstanceOf(CelException.class);
  }
}
