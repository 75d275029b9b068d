package dev.pratique.cel.internal.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Compilation;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.spi.CelFunction;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UserFunctionsTest {
  private static Compilation compile(PolicyEngine engine, String expression) {
    return engine.compile(
        Manifests.text(
            """
        apiVersion: policies.kyverno.io/v1
        kind: ValidatingPolicy
        metadata: {name: p}
        spec:
          matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}]}
          validations: [{expression: "%s", message: refused}]
        """
                .formatted(expression)));
  }

  private static String message(PolicySet policies) {
    return policies
        .evaluate(Request.create("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"))
        .results()
        .get(0)
        .message();
  }

  private static String message(CelFunction function, String expression) {
    return message(
        compile(PolicyEngine.builder().function(function).build(), expression).orElseThrow());
  }

  @Test
  void theManualsSampleRuns() {
    Map<String, String> owners = Map.of("shop", "retail");
    CelFunction owner =
        CelFunction.of(
            "acme.owner",
            1,
            args -> TextNode.valueOf(owners.getOrDefault(args.get(0).asText(), "")));
    PolicyEngine engine = PolicyEngine.builder().function(owner).build();

    assertThat(message(compile(engine, "acme.owner(object.metadata.name) != ''").orElseThrow()))
        .isEqualTo("success");
    assertThat(message(compile(engine, "acme.owner('bank') != ''").orElseThrow()))
        .isEqualTo("refused");
    assertThat(compile(engine, "acme.owner('a', 'b') != ''").diagnostics().toString())
        .contains("no matching overload");
  }

  @Test
  void isCalledAtEachEvaluationAndNotWhileCompiling() {
    AtomicInteger calls = new AtomicInteger();
    CelFunction first =
        CelFunction.of("isFirst", 0, args -> BooleanNode.valueOf(calls.incrementAndGet() == 1));
    PolicySet policies =
        compile(PolicyEngine.builder().function(first).build(), "isFirst()").orElseThrow();

    assertThat(calls).hasValue(0);
    assertThat(List.of(message(policies), message(policies))).containsExactly("success", "refused");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      sha256 | sha256('a') == 'a'
      size | size('ab') == 'ab' && 'ab'.size() == 2
      http.get | http.get('a') == 'a'
      """)
  void takesThePlaceOfABuiltInFunction(String name, String expression) {
    assertThat(message(CelFunction.of(name, 1, args -> args.get(0)), expression))
        .isEqualTo("success");
  }

  @Test
  void anExceptionIsAnErrorOfTheExpression() {
    CelFunction broken =
        CelFunction.of(
            "broken",
            0,
            args -> {
              throw new IllegalStateException("no database");
            });

    assertThat(message(broken, "broken()")).contains("broken: no database");
  }

  @Test
  void aNameThatCelCannotCallIsRefused() {
    assertThatThrownBy(() -> CelFunction.of("a-b", 0, args -> NullNode.getInstance()))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: p}, spec: {rules: [{name: r, match: {any: [{resources: {kinds: [Namespace]}}]}, validate: {cel: {expressions: [%s]}}}]}}",
        "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p}, spec: {matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}]}, validations: [%s]}}"
      })
  void reachesTheKindsOutsideKyvernosGroup(String policy) {
    PolicyEngine engine =
        PolicyEngine.builder()
            .function(CelFunction.of("acme.echo", 1, args -> args.get(0)))
            .build();
    String validation =
        "{expression: 'acme.echo(false)', messageExpression: 'acme.echo(object.metadata.name)'}";

    assertThat(message(engine.compile(Manifests.text(policy.formatted(validation))).orElseThrow()))
        .isEqualTo("shop");
  }
}
