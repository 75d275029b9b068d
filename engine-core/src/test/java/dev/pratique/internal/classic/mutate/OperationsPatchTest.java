package dev.pratique.internal.classic.mutate;

import static dev.pratique.Fixtures.diagnostics;
import static dev.pratique.Fixtures.pod;
import static dev.pratique.Fixtures.policy;
import static dev.pratique.Fixtures.result;
import static dev.pratique.Fixtures.yaml;
import static dev.pratique.internal.classic.mutate.MutateRuleTest.error;
import static dev.pratique.internal.classic.mutate.MutateRuleTest.patched;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Status;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OperationsPatchTest {
  private static final String A = "{{request.object.spec.a}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          A         | 3           | 3
          A         | '12'        | 12
          A         | 'true'      | true
          A         | ''          | null
          A         | {m: [1.5]}  | {m: [1.5]}
          A         | '[x, {k: 1}]' | '[x, {k: 1}]'
          A         | '"x"'       | x
          {{to_string(request.object.spec.a)}} | {m: [1]} | {m: [1]}
          {{to_string(request.object.spec.a)}} | '[1]' | '[1]'
          {{parse_json(request.object.spec.a)}} | '[1]' | [1]
          {{not_null(request.object.spec.z, '[1]')}} | 1 | [1]
          A0        | 3           | 30
          AMi       | 3           | 3Mi
          "A"       | 3           | '3'
          'A'       | {m: [1]}    | '{"m":[1]}'
          'A'       | null        | 'null'
          {A: [A]}  | k           | {k: [k]}
          '\\{{ x }} \\$(Y) A' | 1 | '{{ x }} $(Y) 1'
          """)
  void quotesDecideTheTypeOfAValue(String written, String variable, String expected) {
    String value = written.replace("{A", "{ A").replace("A", A);
    assertThat(patched(adding(value), pod("a: " + variable)).at("/spec/b"))
        .isEqualTo(yaml("b: " + expected).get("b"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x\n- op: add\n  path: /spec/hostPID\n  value: true",
        "x\"\n- op: add\n  path: /spec/hostPID\n  value: \"true",
        "x'\n  path: '/spec/hostPID",
        "[1], [2]",
        "{privileged: true}",
        "\"privileged\": \"true\"",
        "a: b # c",
        "*alias",
        "back\\slash",
        "{{request.namespace}}"
      })
  void aValueCannotReachThePatchAroundIt(String text) {
    JsonNode before = Json.with(pod("{}"), List.of("spec", "a"), TextNode.valueOf(text));
    JsonNode after = Json.with(before, List.of("spec", "b"), TextNode.valueOf(text));
    for (String quote : List.of("", "'", "\"")) {
      assertThat(patched(adding(quote + A + quote), before)).isEqualTo(after);
    }
  }

  @Test
  void takesJsonAndVariablesInPaths() {
    String rule =
        """
        mutate:
          foreach:
          - list: request.object.spec.a
            patchesJson6902: '[{"op": "add", "path": "/spec/l/{{element}}", "value": {{element}}}]'
        """;
    assertThat(patched(rule, pod("{a: 1, l: [x, z]}"))).isEqualTo(pod("{a: 1, l: [x, 1, z]}"));
  }

  @Test
  void createsTheLastElementOfAMissingList() {
    assertThat(patched(rule("- {op: add, path: /spec/a/-1/b/-1, value: 1}"), pod("{}")))
        .isEqualTo(pod("a: [{b: [1]}]"));
  }

  @Test
  void isSkippedIfNothingChanges() {
    String rule = rule("- {op: remove, path: /spec/a}\n- {op: add, path: /spec/a, value: 1}");
    assertThat(result(rule, pod("{a: 1, b: 1}")).status()).isEqualTo(Status.SKIP);
  }

  @Test
  void anOperationThatDoesNotApplyIsAnError() {
    assertThat(error(rule("- {op: test, path: /spec/a, value: 2}"), pod("a: 1")))
        .isEqualTo("failed to patch resource: testing value /spec/a failed: test failed");
  }

  @Test
  void aMalformedPatchIsReportedWhenItIsCompiled() {
    String patch = "- {op: add, path: /a, value: '" + A + "'}\n- {op: move, path: /spec/a}";
    assertThat(diagnostics(policy("Pod", rule(patch))))
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.isError()).isTrue();
              assertThat(problem.code()).isEqualTo("invalid-value");
              assertThat(problem.position().line()).isEqualTo(10);
              assertThat(problem.message())
                  .isEqualTo(
                      "`patchesJson6902` is no JSON Patch: invalid operation 2: `from` has to be a"
                          + " text that begins with `/`");
              assertThat(problem.help().toString()).contains("write a list of operations");
            });
  }

  private static String adding(String value) {
    return rule("- op: add\n  path: /spec/b\n  value: " + value);
  }

  private static String rule(String operations) {
    return "mutate:\n  patchesJson6902: |-\n" + operations.indent(4);
  }
}
