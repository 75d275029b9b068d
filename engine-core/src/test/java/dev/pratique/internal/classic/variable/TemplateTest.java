package dev.pratique.internal.classic.variable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Diagnostic;
import dev.pratique.Fixtures;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import dev.pratique.Status;
import dev.pratique.User;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import dev.pratique.internal.value.json.AuthoredText;
import dev.pratique.internal.value.json.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TemplateTest {
  private final Settings settings = Settings.defaults();
  private final TemplateCompiler compiler = new TemplateCompiler(settings);
  private final List<Diagnostic> problems = new ArrayList<>();
  private final Scope scope =
      Scope.empty(Environment.of(settings))
          .with("secret", TextNode.valueOf("hidden"))
          .with("authored", new AuthoredText("secret"))
          .with(
              "request",
              Fixtures.yaml(
                  """
              object:
                name: web
                index: 1
                key: name
                other: secret
                list: [a, b]
                labels: {b: 1.0, a/b: web}
                braces: '{{secret}}'
                quote: "x', secret, 'y"
                json: 'x", "y'
              """));

  private Field field(String yaml) {
    return Field.of(Manifests.text("t.yaml", yaml).read().get(0), problems::add);
  }

  private JsonNode render(String text) {
    return compiler
        .compile(field("v: " + JsonText.write(TextNode.valueOf(text))).get("v"))
        .render(scope);
  }

  @Test
  void aLoneVariableKeepsItsTypeAndOthersBecomeJson() {
    assertThat(render("{{ request.object.list }}")).hasToString("[\"a\",\"b\"]");
    assertThat(
            render("{{request.object.name}}{{request.object.labels}} {{ zz || `null` }}").asText())
        .isEqualTo("web{\"a/b\":\"web\",\"b\":1} null");
    assertThat(render("{{ {k: secret}.k }}").asText()).isEqualTo("hidden");
  }

  @Test
  void variablesNest() {
    assertThat(render("{{ request.object.{{request.object.key}} }}").asText()).isEqualTo("web");
    assertThat(render("{{ request.object.\"{{request.object.key}}\" }}").asText()).isEqualTo("web");
    assertThat(render("{{ request.object.list[{{request.object.index}}] }}").asText())
        .isEqualTo("b");
    assertThat(render("{{ to_upper('<{{ to_lower('{{secret}}') }}>') }}").asText())
        .isEqualTo("<HIDDEN>");
    assertThat(render("{{ length(`{{request.object.labels}}`) }}").asInt()).isEqualTo(2);
    assertThat(render("{{ {{authored}} }}").asText()).isEqualTo("hidden");
  }

  @Test
  void escapesAreRemoved() {
    assertThat(render("\\{{ x {{request.object.name}} }} \\$(A)").asText())
        .isEqualTo("{{ x web }} $(A)");
  }

  @Test
  void textFromAResourceStaysText() {
    assertThat(render("is {{request.object.braces}}").asText()).isEqualTo("is {{secret}}");
    assertThat(render("{{ ['{{request.object.quote}}'] }}")).hasToString("[\"x', secret, 'y\"]");
    assertThat(render("{{ `[\"{{request.object.json}}\"]` }}").get(0).asText())
        .isEqualTo("x\", \"y");
    assertThatThrownBy(() -> render("{{ {{request.object.other}} }}"))
        .hasMessageContaining("does not come from the policy");
  }

  @Test
  void constantSubtreesAreSharedAndKeysAreSubstituted() {
    Field document = field("{fixed: {a: [1]}, '{{request.object.name}}-key': '{{secret}}'}");
    JsonNode rendered = compiler.compile(document).render(scope);
    assertThat(rendered.get("fixed")).isSameAs(document.json().get("fixed"));
    assertThat(rendered.get("web-key").asText()).isEqualTo("hidden");
    assertThat(compiler.compile(document.get("fixed")).constant())
        .isSameAs(document.json().get("fixed"));
    assertThatThrownBy(
            () -> compiler.compile(field("{'{{request.object.list}}': 1}")).render(scope))
        .hasMessageStartingWith("expected string after substituting");
  }

  @Test
  void errorsAndTheCurrentValueGoByThePathInTheDocument() {
    Field rule =
        field("mutate: {patch: {labels: {a/b: '{{@}}!'}}, broken: [{a/b: '{{request.zz}}'}]}");
    assertThat(
            compiler
                .compile(rule.get("mutate").get("patch"), rule)
                .render(scope)
                .at("/labels/a~1b")
                .asText())
        .isEqualTo("web!");
    assertThatThrownBy(() -> compiler.compile(rule.get("mutate").get("broken"), rule).render(scope))
        .hasMessage(
            "failed to resolve request.zz at path /mutate/broken/0/a\\/b: JMESPath query failed: Unknown key \"zz\" in path");
  }

  @Test
  void referencesAreResolvedWhenCompiling() {
    Template template =
        compiler.compile(field("{requests: {m: '$(<=./../../limits/m)'}, =(limits): {m: 2Gi}}"));
    assertThat(template.constant().at("/requests/m").asText()).isEqualTo("<=2Gi");
    assertThatThrownBy(() -> render("$(HOME)"))
        .hasMessage("got nil resolved variable $(HOME) at path : <nil>");
    assertThat(problems)
        .singleElement()
        .matches(problem -> !problem.isError() && problem.help().contains("\\$("));
  }

  @Test
  void aDeletionReadsTheOldObject() {
    PolicySet policies =
        Fixtures.compile(
            Fixtures.policy(
                "Pod", "validate: {message: 'keep {{request.object.metadata.name}}', deny: {}}"));
    assertThat(policies.evaluate(Request.delete(Fixtures.pod("{}"))).results().get(0).message())
        .isEqualTo("keep web");
  }

  @Test
  void invalidExpressionsAreDiagnostics() {
    compiler.compile(field("a: x {{ labels.a-b }}\nb: '{{ nothing(a) }}'"));
    compiler.compileLenient(field("c: '{{ . }}'"));
    assertThat(problems).extracting(Diagnostic::code).containsOnly("invalid-expression");
    assertThat(problems).extracting(Diagnostic::isError).containsExactly(true, false, false);
    assertThat(problems.get(0).position()).hasToString("t.yaml:1:17");
    assertThat(problems.get(0).message())
        .startsWith("`labels.a-b` is not valid JMESPath: SyntaxError");
    assertThat(problems.get(0).help()).contains("double quotes");
    assertThat(problems.get(1).message()).endsWith("unknown function: nothing");
  }

  @Test
  void aUserWithoutRolesHasNoSuchKey() {
    String rule =
        "validate: {deny: {conditions: [{key: edit, operator: AnyNotIn, value: '{{ request.roles %s}}'}]}}";
    Request request =
        Request.create(Fixtures.pod("{}")).withUser(User.named("dana").withRoles(List.of()));
    assertThat(Stream.of("", "|| `[]`"))
        .map(
            orNone ->
                Fixtures.compile(Fixtures.policy("Pod", rule.formatted(orNone))).evaluate(request))
        .map(decision -> decision.results().get(0).status())
        .containsExactly(Status.ERROR, Status.FAIL);
  }
}
