package dev.pratique.internal.classic.validate;

import static dev.pratique.Fixtures.diagnostics;
import static dev.pratique.Fixtures.policy;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidateDiagnosticsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '"',
      textBlock =
          """
      {deny: {conditions: [{key: 1, operator: Is, value: 1}]}} # invalid-value # `Is` is not an operator # use `Equals`,
      {deny: {conditions: [{key: 1, value: 1}]}} # missing-field # the condition has no `operator` # use `Equals`,
      {deny: {conditions: {alll: []}}} # unknown-field # `alll` is not a field of `conditions` # put a list of conditions
      {deny: {conditions: {any: {}}}} # wrong-type # `any` must be a list # put a list of conditions
      {deny: {conditions: never}} # wrong-type # `conditions` must be a map or a list # put a list of conditions
      {anyPattern: {kind: Pod}} # wrong-type # `anyPattern` must be a list # start each pattern with `-`
      {message: hello} # missing-field # `validate` checks nothing # add one of `pattern`
      {foreach: [{list: request}]} # missing-field # the `foreach` entry checks nothing # add one of `pattern`
      {foreach: [{deny: {}}]} # missing-field # the `foreach` entry has no `list` # name what to go through
      {foreach: [{list: '{{ request }}', deny: {}}]} # invalid-expression # `list` is an expression already # leave out `{{` and `}}`
      """)
  void refusesWhatWouldCheckNothing(String validate, String code, String message, String help) {
    assertThat(diagnostics(policy("Pod", "validate: " + validate)))
        .singleElement()
        .satisfies(
            found -> {
              assertThat(found.code()).isEqualTo(code);
              assertThat(found.position().line()).isEqualTo(9);
              assertThat(found.message()).startsWith(message);
              assertThat(found.help()).startsWith(help);
            });
  }
}
