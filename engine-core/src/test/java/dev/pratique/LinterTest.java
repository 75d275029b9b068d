package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LinterTest {
  private static final Manifests WIDGETS =
      Manifests.text(
          """
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: widgets.example.com}
          spec:
            group: example.com
            scope: Namespaced
            names: {kind: Widget, plural: widgets}
            versions:
            - name: v1
              served: true
              schema:
                openAPIV3Schema:
                  type: object
                  properties:
                    spec:
                      type: object
                      required: [colour]
                      properties:
                        colour: {type: string, enum: [red, green]}
                        extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
          """);

  private static List<Diagnostic> check(String resource) {
    return PolicyEngine.create()
        .linter(WIDGETS)
        .checkResource(Manifests.text(resource).read().get(0));
  }

  @Test
  void aMisspeltFieldOfAResourceGetsAWarningWithItsLine() {
    assertThat(
            check(
                """
                apiVersion: v1
                kind: Pod
                spec:
                  containers:
                  - securityContex: {privileged: true}
                    resources: {limits: {cpu: 1, memory: 2Gi}}
                """))
        .singleElement()
        .satisfies(
            found -> {
              assertThat(found)
                  .hasToString(
                      "<text>:5:5 warning[unknown-field] `securityContex` is not a field of an entry"
                          + " of `containers` (help: try `securityContext`)");
              assertThat(found.sourceLine()).contains("  - securityContex: {privileged: true}");
            });
  }

  @Test
  void aFieldAtTheWrongLevelIsToldWhereItBelongs() {
    assertThat(check("{apiVersion: apps/v1, kind: Deployment, spec: {hostNetwork: true}}"))
        .extracting(Diagnostic::help)
        .containsExactly("it is a field of `template.spec`");
  }

  @Test
  void aDefinitionGivesItsKindASchema() {
    String widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {%s: {}}, spec: {%s}}";
    assertThat(check(widget.formatted("labels", "extra: {any: thing}"))).isEmpty();
    assertThat(check(widget.formatted("lables", "color: red, colour: gren")))
        .extracting(Diagnostic::help)
        .containsExactly("try `labels`", "try `colour`", "try `green`");
  }

  @Test
  void aKindWithNoSchemaGetsNoWarning() {
    assertThat(check("{apiVersion: other.example/v1, kind: Pod, spec: {colour: red}}")).isEmpty();
  }
}
