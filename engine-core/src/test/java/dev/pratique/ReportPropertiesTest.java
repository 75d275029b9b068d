package dev.pratique;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.report.Reports;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportPropertiesTest {
  private static final String OPERATION = "{{ request.operation }}";

  private static RuleResult result(String properties, String rest) {
    return Fixtures.result("reportProperties: {" + properties + "}\n" + rest, Reviews.POD);
  }

  @Test
  void variablesAreSubstitutedAndTheReportCarriesThem() {
    RuleResult result =
        result(
            "a: plain, b: '{{ request.object.metadata.name }}-{{ v }}', '{{ v }}': key",
            "context: [{name: v, variable: {value: hello}}]\nvalidate: {deny: {}}");

    assertThat(result.properties())
        .isEqualTo(Map.of("a", "plain", "b", "web-hello", "hello", "key"));
    assertThat(Reports.policyReports().entry(result, Instant.EPOCH).at("/properties/b").asText())
        .isEqualTo("web-hello");
  }

  @Test
  void aMutationHasThemToo() {
    assertThat(
            result("b: '" + OPERATION + "'", "mutate: {patchStrategicMerge: {spec: {a: b}}}")
                .properties())
        .isEqualTo(Map.of("b", "CREATE"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{{ request.nothing }}", "{{ request.oldObject }}", "{{ length(request.name) }}"})
  void allStayAsWrittenIfOneIsNoText(String variable) {
    RuleResult result =
        result("a: '" + variable + "', b: '" + OPERATION + "'", "validate: {deny: {}}");

    assertThat(result.status()).isEqualTo(Status.FAIL);
    assertThat(result.properties()).isEqualTo(Map.of("a", variable, "b", OPERATION));
  }

  @Test
  void theyStayAsWrittenIfThePreconditionsAreNotMet() {
    assertThat(
            result(
                    "b: '" + OPERATION + "'",
                    "preconditions: [{key: a, operator: Equals, value: b}]\nvalidate: {deny: {}}")
                .properties())
        .isEqualTo(Map.of("b", OPERATION));
  }
}
