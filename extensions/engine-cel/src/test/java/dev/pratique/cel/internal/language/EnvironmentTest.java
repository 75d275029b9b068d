package dev.pratique.cel.internal.language;

import static dev.pratique.cel.internal.language.Evaluations.ENVIRONMENT;
import static dev.pratique.cel.internal.language.Evaluations.json;
import static dev.pratique.cel.internal.language.Evaluations.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.library.kubernetes.KubernetesLibrary;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class EnvironmentTest {
  private static final JsonNode POD =
      json(
          "{'spec': {'containers': [{'name': 'a', 'ports': [80]}, {'name': 'b'}], 'none': null, 'big': 1e3}}");

  private final AtomicInteger calls = new AtomicInteger();
  private final CelEnvironment counting =
      ENVIRONMENT.withLibrary(
          (name, overloads) -> {
            switch (name) {
              case "test.pure" ->
                  overloads.function(
                      "int -> int", call -> call.integer(0) + calls.incrementAndGet());
              case "test.hosted" ->
                  overloads.function(
                      "-> int", call -> call.host() == null ? 0L : (long) calls.incrementAndGet());
              default -> {}
            }
          });

  private static CelEnvironment define(CelEnvironment environment, String name, String expression) {
    return environment.withVariable(name, environment.compile(expression).orElseThrow());
  }

  private static Object evaluate(
      CelEnvironment environment, String expression, Activation activation) {
    return environment.compile(expression).orElseThrow().evaluate(activation);
  }

  private static Activation activation() {
    return Evaluations.activation(POD, Limits.defaults());
  }

  @Test
  void readsJsonInPlace() {
    assertThat(
            ENVIRONMENT
                .compile("{'c': object.spec.containers[0]}")
                .orElseThrow()
                .evaluateToJson(activation())
                .get("c"))
        .isSameAs(POD.at("/spec/containers/0"));
    assertThat(outcome("object.spec.containers.map(c, c.?ports.orValue([]))", POD))
        .isEqualTo("[[80],[]]");
    assertThat(
            outcome(
                "has(object.spec.none) && object.spec.?none.hasValue() && object.spec.none == null",
                POD))
        .isEqualTo("true");
    assertThat(
            outcome(
                "type(object.spec.big) == double && type(object.spec.containers[0].ports[0]) == int",
                POD))
        .isEqualTo("true");
    assertThat(outcome("object.spec.containers[1] == {'name': 'b'}", POD)).isEqualTo("true");
  }

  @Test
  void onlyTheStepsAfterAnOptionalOneAreLenient() {
    assertThat(outcome("object.spec.?a.b.c.hasValue()", POD)).isEqualTo("false");
    assertThat(outcome("object.spec.a.?b.hasValue()", POD)).isEqualTo("error: no such key: a");
    assertThat(outcome("has(object.spec.a.b)", POD)).isEqualTo("error: no such key: a");
    assertThat(outcome("has(object.spec.?a.b)", POD)).isEqualTo("false");
    assertThat(outcome("object.spec.none.a", POD)).isEqualTo("error: no such key: a");
    assertThat(outcome("object.spec.?containers[5].name.orValue('')", POD)).isEqualTo("\"\"");
  }

  @Test
  void aVariableIsComputedOnFirstUseAndOncePerActivation() {
    CelEnvironment environment =
        define(define(counting, "n", "test.hosted()"), "broken", "object.nothing");
    Activation activation = activation();
    assertThat(evaluate(environment, "true || variables.n > 0", activation)).isEqualTo(true);
    assertThat(calls).hasValue(0);
    assertThat(evaluate(environment, "variables.n + variables.n", activation)).isEqualTo(2L);
    assertThat(evaluate(environment, "variables.?n.value()", activation)).isEqualTo(1L);
    assertThat(evaluate(environment, "variables.n", activation())).isEqualTo(2L);
    assertThatThrownBy(() -> evaluate(environment, "variables.broken", activation))
        .isInstanceOf(CelException.class)
        .hasMessage("no such key: nothing");
  }

  @Test
  void aVariableThatLoopsLeavesTheLoopThatReadsItAlone() {
    CelEnvironment environment =
        define(ENVIRONMENT, "names", "object.spec.containers.map(c, c.name)");
    assertThat(
            evaluate(
                environment,
                "object.spec.containers.map(c, variables.names[1] + c.name)",
                activation()))
        .isEqualTo(List.of("ba", "bb"));
  }

  @Test
  void variablesHaveTheirTypesAndLocalsHideThem() {
    CelEnvironment environment = define(ENVIRONMENT, "text", "'a'").withBrokenVariable("broken");
    assertThat(environment.compile("variables.text + 1").problems()).isNotEmpty();
    assertThat(environment.compile("variables.broken + 1").problems()).isEmpty();
    assertThat(environment.compile("variables.txet").problems())
        .containsExactly(new CompileError(9, "undefined field 'txet'"));
    assertThat(evaluate(environment, "[{'text': 1}].map(variables, variables.text)", activation()))
        .isEqualTo(List.of(1L));
  }

  @Test
  void callsWithConstantArgumentsAreMadeOnceUnlessTheyNeedTheHost() {
    Program pure = counting.compile("test.pure(10)").orElseThrow();
    assertThat(List.of(pure.evaluate(activation()), pure.evaluate(activation())))
        .containsExactly(11L, 11L);
    Program hosted = counting.compile("test.hosted()").orElseThrow();
    assertThat(List.of(hosted.evaluate(activation()), hosted.evaluate(activation())))
        .containsExactly(2L, 3L);
  }

  @Test
  void problemsPointIntoTheExpression() {
    String expression = "'😀' == '' ||\n  '😀' == objekt";
    assertThat(ENVIRONMENT.compile(expression).problems())
        .containsExactly(
            new CompileError(expression.indexOf("objekt"), "undeclared reference to 'objekt'"));
    assertThat(ENVIRONMENT.compile("1 + )").problems().get(0).offset()).isEqualTo(4);
    assertThat(ENVIRONMENT.compile("[1].all(1, true)").problems())
        .containsExactly(new CompileError(8, "argument must be a simple name"));
    assertThat(ENVIRONMENT.compile("JSONPatch{opp: 'add'}").problems())
        .extracting(CompileError::message)
        .containsExactly("undefined field 'opp'");
    assertThat(ENVIRONMENT.compile("1 + 'a'").problems())
        .containsExactly(
            new CompileError(2, "found no matching overload for '_+_' applied to '(int, string)'"));
    assertThat(ENVIRONMENT.compile(" ").problems()).isNotEmpty();
  }

  @Test
  void theResultTypeCanBeRequired() {
    assertThat(ENVIRONMENT.compile("'a'", "bool").problems())
        .containsExactly(new CompileError(0, "must evaluate to bool but got string"));
    assertThat(ENVIRONMENT.compile("object.a", "bool").problems()).isEmpty();
    assertThat(ENVIRONMENT.compile("null", "string", "null").problems()).isEmpty();
    assertThat(ENVIRONMENT.compile("[JSONPatch{}]", "list<object<JSONPatch>>").problems())
        .isEmpty();
    assertThat(ENVIRONMENT.compile("[Object{}]", "list<object<JSONPatch>>").problems())
        .isNotEmpty();
  }

  @Test
  void aFailedAuthorizerDeniesAndSaysWhy() {
    CelEnvironment environment =
        ENVIRONMENT.withConstant(
            "authorizer", KubernetesLibrary.AUTHORIZER, KubernetesLibrary.authorizer(json("{}")));
    assertThat(
            evaluate(
                environment,
                "cel.bind(d, authorizer.path('/').check('get'), [d.allowed(), d.errored(), d.error()])",
                activation()))
        .isEqualTo(List.of(false, true, "no authorizer is configured"));
  }
}
