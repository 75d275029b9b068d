package dev.pratique.internal.document.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pratique.InvalidInputException;
import dev.pratique.Limits;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.JsonText;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          y|true
          On|true
          no|false
          nO|'nO'
          ~|null
          0644|420
          0o644|420
          089|89
          -0x1f|-31
          0b11|3
          1_000|1000
          _1|'_1'
          1e3|1000
          1.0|1
          1.|1
          .5|0.5
          1e400|'1e400'
          9223372036854775807|9223372036854775807
          9223372036854775808|9.223372036854776E18
          2001-01-01|'2001-01-01'
          1:30|'1:30'
          1.2.3|'1.2.3'
          500m|'500m'
          "no"|'no'
          !!str 1|'1'
          !!int "1"|1
          !!binary aGk=|'hi'
          {on: 1, 0x10: 2, 1.50: 3}|{'true':1,'16':2,'1.5':3}
          {b: 1, b: 2}|{'b':2}
          """)
  void readsScalarsAsKubernetesDoes(String yaml, String json) {
    assertThat(Reading.of("a: " + yaml).lines()).containsExactly("{'a':" + json + "}");
  }

  @Test
  void mergesAsKubernetesDoes() {
    String yaml = "a: &a {p: 1, q: 1}\nb: &b {q: 2, r: 2}\nc:\n  p: 0\n  <<: [*a, *b]\n  r: 3\n";
    assertThat(Reading.of(yaml).lines().get(0)).endsWith("'c':{'p':1,'q':1,'r':3}}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsEveryEncodingAndLineEnd(String charset) {
    for (String mark : charset.equals("UTF-8") ? List.of("", "\uFEFF") : List.of("\uFEFF")) {
      for (String end : List.of("\n", "\r\n", "\r")) {
        String text = mark + "a: |\n  é😀\n  x\n---\nb: 1\n".replace("\n", end);
        Reading reading = Reading.of(text.getBytes(Charset.forName(charset)));
        assertThat(reading.documents().get(0).tree().get("a").asText()).isEqualTo("é😀\nx\n");
        assertThat(reading.documents().get(1).position()).hasToString("a.yaml:5:1");
      }
    }
  }

  @Test
  void passesOverEmptyDocumentsAndMarkers() {
    String yaml =
        "%YAML 1.1\n---\n# Source: a\n\n--- # note\na: 1\n...\n---\n\uFEFFb: 2\n--- {c: 3}\n---\nnull\n---";
    assertThat(Reading.of(yaml).lines()).containsExactly("{'a':1}", "{'b':2}", "{'c':3}");
  }

  @Test
  void readsJsonStreamsAndTabs() {
    assertThat(
            Reading.of("{\n\t\"a\": \"}{\\\"\\/\"\n}\n{\"b\": 1.0}{\"c\": [1]}\n---\n{d: '} {'}")
                .lines())
        .containsExactly("{'a':'}{\\'/'}", "{'b':1}", "{'c':[1]}", "{'d':'} {'}");
  }

  @Test
  void takesTabsBetweenTokensForSpaces() {
    assertThat(Reading.of("a:\tb\t# c\nd: \"e\"\t\n\t\nf: [1,\t2]\n").lines())
        .containsExactly("{'a':'b','d':'e','f':[1,2]}");
  }

  @Test
  void givesTheItemsOfLists() {
    String yaml =
        """
        kind: List
        items:
        - kind: A
        - {kind: PodList, apiVersion: v1, items: [{spec: 1}]}
        ---
        {kind: List, items: []}
        ---
        {kind: AllowList, spec: 1}
        """;
    assertThat(Reading.of(yaml).lines())
        .containsExactly(
            "{'kind':'A'}",
            "{'apiVersion':'v1','kind':'Pod','spec':1}",
            "{'kind':'AllowList','spec':1}");
  }

  @Test
  void keepsTheNeighboursOfABrokenDocument() {
    Reading reading = Reading.of("a: 1\n---\nb: \"open\nc: 1\n---\nd: 1\n");
    assertThat(reading.lines()).hasSize(3).startsWith("{'a':1}", "{'d':1}");
    assertThat(reading.lines().get(2))
        .startsWith("a.yaml:3:4 error[invalid-yaml] this is not valid YAML: found unexpected end");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          a:¶→b: 1|2:1|this line is indented with a tab, which YAML forbids|indent with spaces
          a: 1¶b: {{ .Values.b }}|2:4|this is a Helm template that has not been rendered|helm template
          {{- if .Values.on }}¶a: 1¶{{- end }}|1:1|this is a Helm template that has not been rendered|helm template
          a: {{ request.name }}|1:4|a value that starts with `{{` is read as a map|in quotes
          {{- if .Values.on }}¶¶# note¶a: 1|1:1|this is a Helm template that has not been rendered|helm template
          ```yaml¶a: 1|1:1|this is a Markdown code fence|remove the line
          // note¶{¶  b: 1,¶  c: 2¶}|1:1|neither JSON nor YAML has comments like this|start it with `#`
          a: 1¶b:\u00A0c¶d: 1|2:3|this is a no-break space, as copied from a web page|with a space
          a: *b|1:4|the alias `*b` has no anchor that ends before it in this document|in quotes
          a: &a [*a]|1:8|the alias `*a` has no anchor that ends before it in this document|in quotes
          a: .inf|1:4|`.inf` is a number that JSON cannot hold|in quotes
          ~: 1|1:1|a key has to be a text, but this one is null|in quotes
          <<: 1|1:5|`<<` takes a map or a list of maps|*defaults
          a: !!int b|1:4|the value does not fit its tag `!!int`|remove the tag
          """)
  void namesTheCause(String yaml, String position, String message, String help) {
    assertThat(Reading.of(yaml.replace('¶', '\n').replace('→', '\t')).problems())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.code()).isEqualTo("invalid-yaml");
              assertThat(problem.position()).hasToString("a.yaml:" + position);
              assertThat(problem.message()).isEqualTo(message);
              assertThat(problem.help()).contains(help);
            });
  }

  @Test
  void refusesWhatIsNotUtf8Text() {
    assertThat(Reading.of("a: 1\nb: café\n".getBytes(ISO_8859_1)).lines())
        .singleElement()
        .asString()
        .startsWith(
            "a.yaml:2:7 error[invalid-yaml] the text is not valid UTF-8 here, so the rest of the file was not read (help: save the file as UTF-8");
    assertThat(Reading.of("a: bc\0d").lines().get(0)).contains("1:6", "control character U+0000");
    for (String charset : List.of("UTF-16LE", "UTF-32BE")) {
      assertThat(Reading.of("a: 1\n".getBytes(Charset.forName(charset))).lines())
          .singleElement()
          .asString()
          .contains("save the file as UTF-8");
    }
    String late = "kept: 1\n---\n" + "# padding\n".repeat(5000) + "b: café\n";
    assertThat(Reading.of(late.getBytes(ISO_8859_1)).lines())
        .satisfiesExactly(
            kept -> assertThat(kept).isEqualTo("{'kept':1}"),
            fault -> assertThat(fault).startsWith("a.yaml:5003:7 error"));
  }

  @Test
  void takesOneDocumentInAnyForm() {
    record Bean(int a) {}
    for (Object form :
        List.of("a: 1", new byte[] {'a', ':', ' ', '1'}, Map.of("a", 1.0), new Bean(1))) {
      assertThat(JsonText.write(ManifestReader.single(form).tree())).isEqualTo("{\"a\":1}");
    }
    assertThatThrownBy(() -> ManifestReader.single("a: 1\n---\nb: 1"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(
            "<text>:3:1 error[invalid-yaml] one document is needed, but there are 2");
  }

  @Test
  void keepsAListWholeForAPayload() {
    assertThat(ManifestReader.whole("{kind: List, items: [1, 2]}").tree().get("items")).hasSize(2);
    assertThat(
            ManifestReader.whole("items:\n" + "- a long list\n".repeat(100_000))
                .tree()
                .get("items")
                .size())
        .isEqualTo(100_000);
  }

  @Test
  void parsesPlainValues() {
    assertThat(JsonText.write(YamlText.parse("- op: add\n- 1", Limits.defaults())))
        .isEqualTo("[{\"op\":\"add\"},1]");
    assertThat(YamlText.parse("# nothing", Limits.defaults()).isNull()).isTrue();
    assertThatThrownBy(() -> YamlText.parse("a: [", Limits.defaults()))
        .isInstanceOf(EvaluationException.class);
  }
}
