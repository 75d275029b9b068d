package dev.pratique.internal.patch;

import static dev.pratique.internal.patch.JsonPatch.Dialect.API_SERVER;
import static dev.pratique.internal.patch.JsonPatch.Dialect.KYVERNO;
import static dev.pratique.internal.patch.Trees.budget;
import static dev.pratique.internal.patch.Trees.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.patch.JsonPatch.Dialect;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonPatchTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {}          | {'op':'add','path':'/a~1b~0','value':1}   | {'a/b~':1}           | {'a/b~':1}
          {'l':[1]}   | {'op':'add','path':'/l/-','value':2}      | {'l':[1,2]}          | {'l':[1,2]}
          {'l':[1]}   | {'op':'add','path':'/l/-1','value':2}     | {'l':[1,2]}          | {'l':[1,2]}
          {'l':[1]}   | {'op':'add','path':'/l/2','value':2}      |                      |
          {}          | {'op':'add','path':'/a/b','value':1}      | {'a':{'b':1}}        |
          {'a':null}  | {'op':'add','path':'/a/-','value':1}      | {'a':[1]}            |
          {}          | {'op':'add','path':'/a/1/b','value':1}    | {'a':[null,{'b':1}]} |
          {}          | {'op':'add','path':'/a~1b/c','value':1}   | {'a/b':{'c':1}}      |
          {'a':1}     | {'op':'add','path':'/a/b','value':1}      |                      |
          {'l':[1,2]} | {'op':'remove','path':'/l/-1'}            | {'l':[1]}            | {'l':[1]}
          {'l':[1]}   | {'op':'remove','path':'/l/1'}             | {'l':[1]}            |
          {'l':[1]}   | {'op':'remove','path':'/l/-'}             |                      |
          {}          | {'op':'remove','path':'/a/b'}             | {}                   |
          {}          | {'op':'replace','path':'/a','value':1}    |                      | {'a':1}
          {'l':[1]}   | {'op':'replace','path':'/l/1','value':1}  |                      |
          {'a':1}     | {'op':'move','from':'/a','path':'/b'}     | {'b':1}              | {'b':1}
          {'a':{}}    | {'op':'move','from':'/a','path':'/a/b'}   |                      |
          {}          | {'op':'copy','from':'/a','path':'/b'}     |                      | {'b':null}
          {}          | {'op':'test','path':'/a','value':null}    | {}                   | {}
          {'a':1}     | {'op':'test','path':'/a','value':'1'}     |                      |
          {}          | {'op':'add','path':'a','value':1}         |                      |
          {}          | {'op':'add','path':'/a'}                  |                      |
          {}          | {'op':'append','path':'/a','value':1}     |                      |
          """)
  void eachDialectAppliesOrRefuses(
      String document, String operation, String kyverno, String apiServer) {
    expect(document, operation, KYVERNO, kyverno);
    expect(document, operation, API_SERVER, apiServer);
  }

  private static void expect(String document, String operation, Dialect dialect, String expected) {
    JsonNode input = json(document);
    if (expected == null) {
      assertThatThrownBy(() -> apply(input, operation, dialect))
          .isInstanceOf(EvaluationException.class);
    } else {
      assertThat(apply(input, operation, dialect)).isEqualTo(json(expected));
    }
    assertThat(input).isEqualTo(json(document));
  }

  @Test
  void sharesWhatItLeavesAlone() {
    JsonNode input = json("{'a':{'x':[1]},'b':{'y':2}}");
    JsonNode output = apply(input, "{'op':'add','path':'/a/z','value':3}", KYVERNO);
    assertThat(output.get("b")).isSameAs(input.get("b"));
    assertThat(output.at("/a/x")).isSameAs(input.at("/a/x"));
  }

  @Test
  void aCopyIsIndependentOfItsSource() {
    String operations =
        """
        {'op':'add','path':'/a/b/x','value':1},
        {'op':'copy','from':'/a','path':'/c'},
        {'op':'add','path':'/c/b/y','value':2}
        """;
    assertThat(apply(json("{}"), operations, KYVERNO))
        .isEqualTo(json("{'a':{'b':{'x':1}},'c':{'b':{'x':1,'y':2}}}"));
  }

  @Test
  void leavesItsOwnValuesAsTheyAre() {
    JsonPatch patch =
        JsonPatch.of(
            json("[{'op':'add','path':'/l','value':[]},{'op':'add','path':'/l/-','value':1}]"));
    patch.apply(json("{}"), KYVERNO, budget());
    assertThat(patch.apply(json("{}"), KYVERNO, budget())).isEqualTo(json("{'l':[1]}"));
  }

  @Test
  void refusesToGrowWithoutBound() {
    String doubling =
        IntStream.range(0, 60)
            .mapToObj(i -> "{'op':'copy','from':'/a','path':'/a/k" + i + "'}")
            .collect(Collectors.joining(","));
    String farIndex = "{'op':'add','path':'/l/99999999999','value':1}";
    String deepPath = "{'op':'add','path':'" + "/a".repeat(5000) + "','value':1}";
    for (String operations : new String[] {doubling, farIndex, deepPath}) {
      assertThatThrownBy(() -> apply(json("{'a':{}}"), operations, KYVERNO))
          .isInstanceOf(AbortException.class)
          .hasMessageContaining("(limit: ");
    }
  }

  private static JsonNode apply(JsonNode document, String operations, Dialect dialect) {
    return JsonPatch.of(json("[" + operations + "]")).apply(document, dialect, budget());
  }

  @Test
  void nothingIsCreatedBelowPadding() {
    String operations =
        "{'op':'add','path':'/a/1/b','value':1},{'op':'add','path':'/a/0/b','value':1}";

    expect("{}", operations, KYVERNO, null);
  }
}
