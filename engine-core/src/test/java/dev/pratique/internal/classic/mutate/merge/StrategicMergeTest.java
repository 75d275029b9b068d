package dev.pratique.internal.classic.mutate.merge;

import static dev.pratique.Fixtures.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.input.ManifestReader;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each row has the {@code spec} of a patch, of a resource and of the result; none if unchanged. */
class StrategicMergeTest {
  private static final TemplateCompiler TEMPLATES = new TemplateCompiler(Settings.defaults());
  private static final String POD = "apiVersion: v1\nkind: Pod\nspec: ";
  private static final String CUSTOM = "apiVersion: example.com/v1\nkind: Pod\nspec: ";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {a: {b: 1}}                       | {a: {c: 2}}            | {a: {b: 1, c: 2}}
          {a: {b: 1}}                       | {a: {b: 1.0, c: 2}}    |
          {a: {b: 1}, l: [1]}               | {a: null, l: null}     | {a: {b: 1}, l: [1]}
          {a: null, l: null, z: null}       | {a: {b: 1}, l: [1]}    | {}
          {a: {b: null}}                    | {}                     | {a: {}}
          {a: {b: {}}, l: [{}]}             | {}                     |
          {a: 1, b: true, c: "1"}           | {a: x, b: x, c: 2}     | {a: "1", b: "true", c: "1"}
          {l: [{a: null}, 2]}               | {l: [1]}               | {l: [{a: null}, 2]}
          {l: []}                           | {l: [1]}               | {l: []}
          {l: [1]}                          | {l: [1]}               |
          {l: [(a), b]}                     | {}                     | {l: [(a), b]}
          {a: {$patch: replace, b: 1}}      | {a: {c: 2}}            | {a: {b: 1}}
          {a: {$patch: merge, b: 1}}        | {a: {c: 2}}            | {a: {b: 1, c: 2}}
          {a: {$patch: delete}}             | {a: {c: 2}}            | {}
          {a: {$patch: delete}}             | {}                     |
          {l: [2, {$patch: replace}]}       | {l: [1]}               | {l: [2]}
          {+(a): 1, +(b): 1, +(c): 1}       | {a: 2, b: null}        | {a: 2, b: null, c: 1}
          {+(a): {+(b): 1}}                 | {}                     | {a: {b: 1}}
          {(a): "x*", (b): ">1", c: 1}      | {a: xy, b: 2}          | {a: xy, b: 2, c: 1}
          {(a): true, c: 1}                 | {a: "true"}            | {a: "true", c: 1}
          {c: 1, m: {(a): "x*"}}            | {m: {a: z}}            |
          {(a): "!x", c: 1}                 | {}                     |
          {(m): {a: "x*"}, c: 1}            | {m: {a: xy}}           | {m: {a: xy}, c: 1}
          {(m): {+(a): 1}}                  | {m: {}}                | {m: {a: 1}}
          {(m): {+(a): 1}}                  | {}                     |
          {l: [{<(a): 1}], c: 1}            | {l: [{a: 2}, {a: 1}]}  | {l: [{a: 2}, {a: 1}], c: 1}
          {l: [{<(a): 1}], c: 1}            | {l: [{a: 2}]}          |
          {l: [{<(a): 1}], c: 1}            | {}                     |
          {l: [{<(a): 1}], c: 1}            | {l: []}                | {l: [], c: 1}
          {l: [{(a): 1, b: 1}], c: 1}       | {l: [{a: 2}]}          | {l: [{a: 2}], c: 1}
          {l: [{(a): 1, b: 1}]}             | {l: [{a: 1}]}          |
          """)
  void mapsListsAndAnchors(String patch, String before, String after) {
    check(POD + "%s", patch, before, after);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [{name: b, x: 1}, {name: z}]          | [{name: a}, {name: b}]         | [{name: b, x: 1}, {name: z}, {name: a}]
          [{name: a, x: 1}]                     | [{name: a, x: 1}, {name: b}]   |
          []                                    | [{name: a}]                    |
          [{name: a, x: 1}, {name: a, z: 1}]    | [{name: a}]                    | [{name: a, x: 1}]
          [{name: z, x: null}]                  | []                             | [{name: z}]
          [{name: a, x: 1}]                     | [{name: a}, {q: 1}, {name: a}] | [{name: a, x: 1}, {name: a, x: 1}, {q: 1}]
          [{name: a, $patch: delete}]           | [{name: a}, {name: b}]         | [{name: b}]
          [{(name): "a*", $patch: delete}]      | [{name: a1}, {name: b}]        | [{name: b}]
          [{name: a, $patch: replace, x: 1}]    | [{name: a, q: 1}]              | [{name: a, x: 1}]
          [{name: a}, {$patch: replace}]        | [{name: a, q: 1}, {name: b}]   | [{name: a}]
          [{(name): b, x: 1}]                   | [{name: a}, {name: b}]         | [{name: b, x: 1}, {name: a}]
          [{(name): b}]                         | [{name: a}, {name: b}]         |
          [{(name): a, x: 1}, {(name): b, x: 2}] | [{name: a}, {name: b}]        | [{name: a, x: 1}, {name: b, x: 2}]
          [{(name): "*", x: 1}, {name: z}]      | [{name: a}]                    | [{name: z}, {name: a, x: 1}]
          [{(name): "*", +(x): 1}]              | [{name: a, x: 2}, {name: b}]   | [{name: a, x: 2}, {name: b, x: 1}]
          [{(name): "*", m: {+(x): 1}}]         | [{name: a}, {name: b, m: {x: 2}}] | [{name: a, m: {x: 1}}, {name: b, m: {x: 2}}]
          [{name: z, +(x): 1}]                  | [{name: a}]                    | [{name: a, x: 1}]
          [{(name): "*", env: [{(name): A, value: v}]}] | [{name: a, env: [{name: A}]}, {name: b}] | [{name: a, env: [{name: A, value: v}]}, {name: b}]
          [{name: a, x: 1}]                     | [{name: a, env: [{name: A}, {name: A}]}] | [{name: a, x: 1, env: [{name: A}, {name: A}]}]
          """)
  void aListThatIsMergedByName(String patch, String before, String after) {
    check(POD + "{containers: %s}", patch, before, after);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [{port: 2, x: 1}]                | [{port: 1}, {port: 2}]                | [{port: 2, x: 1}, {port: 1}]
          [{port: 2, x: 1}, {port: 3}]     | [{port: 1}, {port: 2, protocol: TCP}] | [{port: 3}, {port: 1}, {port: 2, protocol: TCP, x: 1}]
          [{port: 1, protocol: UDP}]       | [{port: 1}]                           | [{port: 1, protocol: UDP}, {port: 1}]
          [{(name): b, x: 1}]              | [{port: 1}, {port: 2, name: b}]       | [{port: 1}, {port: 2, name: b, x: 1}]
          [{(name): b, port: 2, x: 1}]     | [{port: 1}, {port: 2, name: b}]       | [{port: 2, name: b, x: 1}, {port: 1}]
          """)
  void aListThatIsMergedByTwoKeys(String patch, String before, String after) {
    check("apiVersion: v1\nkind: Service\nspec: {ports: %s}", patch, before, after);
  }

  @Test
  void finalizersAreASet() {
    check(POD + "{}\nmetadata: {finalizers: %s}", "[c, z]", "[a, c]", "[c, z, a]");
  }

  @Test
  void newerListsAreMergedToo() {
    check(POD + "{schedulingGates: %s}", "[{name: b}]", "[{name: a}]", "[{name: b}, {name: a}]");
  }

  @Test
  void aCustomResourceHasNoMergeKeys() {
    String template = CUSTOM + "{containers: %s}";
    check(template, "[{name: b}]", "[{name: a}]", "[{name: b}]");
    check(
        template, "[{(name): b, x: 1}]", "[{name: a}, {name: b}]", "[{name: a}, {name: b, x: 1}]");
  }

  @Test
  void aResourceInsideAnotherHasItsOwnMergeKeys() {
    check(
        CUSTOM + "{pod: {apiVersion: v1, kind: Pod, spec: {containers: %s}}}",
        "[{name: b}]",
        "[{name: a}]",
        "[{name: b}, {name: a}]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {a: {b: 1}}                        | {a: x}   | expected ScalarNode but got MappingNode
          {a: 1}                             | {a: []}  | expected SequenceNode but got ScalarNode
          {a: [{(b): 1}]}                    | {a: x}   | failed to preProcess rule: wrong node kind
          {a: {$patch: drop}}                | {a: {}}  | unknown patch strategy 'drop'
          {containers: [{image: x}]}         | {}       | lacks the merge key `name`
          {volumes: [{name: a}]}             | {volumes: [x]} | expected MappingNode but got ScalarNode
          {containers: [x]}                  | {}       | lacks the merge key `name`
          {a: [{name: x, $patch: delete}]}   | {a: [1]} | has no merge key
          """)
  void refusesAPatchThatDoesNotFit(String patch, String before, String message) {
    assertThatThrownBy(() -> merge(POD + patch, yaml(POD + before)))
        .isInstanceOf(EvaluationException.class)
        .hasMessageContaining(message);
  }

  @Test
  void sharesWhatItLeavesAlone() {
    JsonNode before = yaml(POD + "{containers: [{name: a, env: []}, {name: b}], volumes: []}");
    JsonNode after = merge("spec: {containers: [{name: a, x: 1}]}", before);
    for (String path : List.of("/spec/volumes", "/spec/containers/0/env", "/spec/containers/1")) {
      assertThat(after.at(path)).isSameAs(before.at(path));
    }
  }

  private static void check(String template, String patch, String before, String after) {
    JsonNode resource = yaml(template.formatted(before));
    JsonNode result = merge(template.formatted(patch), resource);
    if (after == null) {
      assertThat(result).isSameAs(resource);
    } else {
      assertThat(result).isEqualTo(yaml(template.formatted(after)));
    }
    assertThat(resource).isEqualTo(yaml(template.formatted(before)));
  }

  private static JsonNode merge(String patch, JsonNode resource) {
    Field field = Field.of(ManifestReader.single(patch), problem -> fail(problem.toString()));
    return StrategicMerge.compile(field, TEMPLATES::compile)
        .apply(resource, List.of(), Environment.of(Settings.defaults()), null);
  }
}
