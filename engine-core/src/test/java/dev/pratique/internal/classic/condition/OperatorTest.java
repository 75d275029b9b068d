package dev.pratique.internal.classic.condition;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.pratique.Limits;
import dev.pratique.internal.classic.model.Operator;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperatorTest {
  private final Budget budget = Budget.of(Limits.defaults());

  private static JsonNode json(String text) {
    return JsonText.parse(text.replace('\'', '"'), Limits.defaults());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      'abc'          ; Equals      ; 'a*'        ; true
      'a*'           ; Equals      ; 'abc'       ; false
      '1Gi'          ; Equal       ; '1024Mi'    ; true
      '1Gi'          ; equals      ; '*'         ; false
      '1m'           ; Equals      ; 60          ; true
      60             ; Equals      ; '1m'        ; false
      1              ; Equals      ; '1.0'       ; true
      '1'            ; Equals      ; 1           ; false
      true           ; Equals      ; 'true'      ; false
      null           ; Equals      ; null        ; false
      {'a':[1]}      ; Equals      ; {'a':[1.0]} ; true
      null           ; NotEquals   ; 'a'         ; false
      'a'            ; NotEqual    ; null        ; true
      '20Gi'         ; NotEquals   ; 'unlimited' ; true
      '20Gi'         ; NotEquals   ; '*Gi'       ; false
      '2Gi'          ; GreaterThan ; '2G'        ; true
      '2Gi'          ; GreaterThan ; 1           ; false
      '10'           ; GreaterThan ; 9           ; true
      '61'           ; GreaterThan ; '60s'       ; true
      '1.10.0'       ; GreaterThan ; '1.9.0'     ; true
      'b'            ; GreaterThan ; 'a'         ; false
      3600           ; GreaterThanOrEquals ; '1h' ; true
      '59m'          ; LessThan    ; '1h'        ; true
      null           ; LessThanOrEquals ; 1      ; false
      '2h'           ; DurationGreaterThan ; 3600 ; true
      '1h'           ; DurationGreaterThanOrEquals ; '60m' ; true
      '0'            ; DurationLessThan ; '1s'   ; true
      '5'            ; DurationLessThanOrEquals ; '1h' ; false
      'ab'           ; AnyIn       ; ['x','a*']  ; true
      'a*'           ; AnyIn       ; ['ab']      ; true
      'a*'           ; AnyIn       ; 'ab'        ; false
      ['a*']         ; AnyIn       ; 'ab'        ; true
      80             ; AnyIn       ; ['80']      ; true
      2000000        ; AnyIn       ; ['2000000'] ; true
      [2000000.0]    ; AnyIn       ; [2000000]   ; true
      [1]            ; AnyIn       ; 1           ; true
      [1]            ; AllIn       ; 1           ; false
      'a'            ; AnyIn       ; '[\\'a\\']' ; true
      'ab'           ; AnyIn       ; '[\\'a*\\']' ; false
      ['ab']         ; AnyIn       ; '[\\'a*\\']' ; true
      [1,50]         ; AllIn       ; '1-100'     ; true
      [1,200]        ; AllIn       ; '1-100'     ; false
      []             ; AllIn       ; ['a']       ; true
      [1,200]        ; AnyNotIn    ; '1-100'     ; true
      [0]            ; AnyNotIn    ; '-5-5'      ; false
      ['a']          ; AnyNotIn    ; '1-100'     ; false
      'a'            ; AnyNotIn    ; '1-100'     ; true
      'a'            ; AnyNotIn    ; '[b'        ; true
      'a'            ; AnyNotIn    ; '[1]'       ; false
      'a'            ; AnyNotIn    ; '1'         ; false
      'a'            ; AnyNotIn    ; null        ; false
      null           ; AnyNotIn    ; ['a']       ; false
      []             ; AnyNotIn    ; ['a']       ; false
      ['a','b']      ; AnyNotIn    ; ['a']       ; true
      ['a','b']      ; AllNotIn    ; ['a']       ; false
      ['a','b']      ; AllNotIn    ; 'c'         ; true
      'ab'           ; In          ; ['a*']      ; true
      ['ab']         ; In          ; ['a*']      ; false
      [1]            ; In          ; ['1']       ; true
      ['a','b']      ; NotIn       ; ['a']       ; true
      ['a']          ; NotIn       ; 'a'         ; false
      'a'            ; NotIn       ; 'b'         ; false
      """)
  void comparesConstantsAndVariablesAlike(String key, String name, String value, boolean holds) {
    Operator operator = Operator.named(name).orElseThrow();
    assertThat(Operators.holds(operator, new Operand(json(key)), new Operand(json(value)), budget))
        .isEqualTo(holds);
    assertThat(
            Operators.holds(
                operator, Operand.constant(json(key)), Operand.constant(json(value)), budget))
        .isEqualTo(holds);
  }

  @Test
  void comparesTwoLongListsWithinTheBudget() {
    ArrayNode names = Json.array();
    for (int i = 0; i < 50_000; i++) {
      names.add("name-" + i);
    }
    assertThat(Operators.holds(Operator.ALL_IN, new Operand(names), new Operand(names), budget))
        .isTrue();
  }
}
