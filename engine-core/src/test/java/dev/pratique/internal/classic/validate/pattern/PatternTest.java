package dev.pratique.internal.classic.validate.pattern;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.Status;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.JsonText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatternTest {
  private final Budget budget = Budget.of(Limits.defaults());

  private static JsonNode json(String text) {
    return JsonText.parse(text.replace('\'', '"'), Limits.defaults());
  }

  private PatternVerdict describe(String pattern, String value) {
    Pattern compiled = Pattern.of(json(pattern));
    PatternVerdict verdict = compiled.describe(json(value), budget, 1);
    assertThat(compiled.matches(json(value), budget)).isEqualTo(verdict.status() == Status.PASS);
    PatternVerdict complete = compiled.describe(json(value), budget, Integer.MAX_VALUE);
    assertThat(complete)
        .usingRecursiveComparison()
        .comparingOnlyFields("status", "path", "message")
        .isEqualTo(verdict);
    return verdict;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      '<=2Gi'           ; '2048Mi'    ; true
      '<=2Gi'           ; '3G'        ; false
      '<=2Gi'           ; null        ; true
      '>0'              ; 1000        ; true
      '>0'              ; 'root'      ; false
      '> 1.5'           ; 1.75        ; true
      '<1h'             ; '59m'       ; true
      '1m'              ; '60s'       ; true
      '>1 & <5 | 10'    ; 10          ; true
      '>1 & <5 | 10'    ; 7           ; false
      '128Mi-1Gi'       ; '1Gi'       ; true
      '-5--1'           ; -3          ; true
      '1!-5'            ; 5           ; false
      '1!-5'            ; 6           ; true
      '!*:latest'       ; 'a:latest'  ; false
      '!*:latest'       ; null        ; false
      '?*'              ; ''          ; false
      '80*'             ; 8080        ; true
      'a|b'             ; 'a|b'       ; true
      'true | false'    ; false       ; true
      'false'           ; true        ; false
      false             ; 'false'     ; false
      1                 ; '1'         ; true
      1                 ; 1.0         ; true
      1.5               ; '1.50'      ; true
      null              ; ''          ; true
      null              ; {}          ; false
      'a*'              ; ['ab','ac'] ; true
      ['a*','b']        ; ['ab','b']  ; false
      """)
  void comparesScalars(String pattern, String value, boolean matches) {
    assertThat(describe(pattern, value).status()).isEqualTo(matches ? Status.PASS : Status.FAIL);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      {'(a)':1,'b':1}                   ; {'a':1,'b':2}                 ; FAIL  ; /b/
      {'(a)':1,'b':1}                   ; {'a':2,'b':2}                 ; SKIP  ;
      {'(a)':1,'X(b)':1}                ; {'b':2}                       ; SKIP  ;
      {'=(a)':1}                        ; {}                            ; PASS  ;
      {'=(a)':1}                        ; {'a':null}                    ; FAIL  ; /a/
      {'X(a)':1}                        ; {'a':null}                    ; FAIL  ; /a/
      {'X(a)':1,'b':1}                  ; {}                            ; FAIL  ; /b/
      {'^(a)':[{'x':1}]}                ; {'a':[{'x':2},{'x':1}]}       ; PASS  ;
      {'^(a)':[{'x':1},{'x':3}]}        ; {'a':[{'x':2},{'x':1}]}       ; FAIL  ; /a/
      {'^(a)':[{'x':1}],'b':1}          ; {}                            ; ERROR ;
      {'a':1,'z':{'<(x)':1}}            ; {'z':{'x':2}}                 ; SKIP  ;
      {'=(a)':{'(x)':1},'=(b)':1,'c':1} ; {'a':{'x':2}}                 ; FAIL  ; /c/
      {'=(a)':{'<(x)':1},'=(b)':1}      ; {'a':{'x':2},'b':2}           ; SKIP  ;
      [{'(a)':1,'b':1}]                 ; [{'a':2},{'a':1,'b':1}]       ; PASS  ;
      [{'(a)':1,'b':1}]                 ; [{'a':2},{'a':1}]             ; FAIL  ; /1/b/
      {'=(a)':[{'<(x)':1}],'=(b)':1}    ; {'a':[{'x':2}],'b':2}         ; FAIL  ; /b/
      [{'a':1}]                         ; []                            ; PASS  ;
      [[1],[2]]                         ; [[1]]                         ; ERROR ;
      {'a':{'b':'*'}}                   ; {'a':{}}                      ; FAIL  ; /a/
      {'a':'*'}                         ; {'a':{}}                      ; PASS  ;
      {'b':1,'a':1}                     ; {}                            ; FAIL  ; /a/
      {'a':1,'b':{'=(x)':1},'c':{'=(x)':1}} ; {}                        ; FAIL  ; /c/
      {'metadata':{'labels':{'a*':'x'}}} ; {'metadata':{'labels':{'ab':'x','ac':'y'}}} ; FAIL ; /metadata/labels/ac/
      {'metadata':{'labels':{'a*':'x'}}} ; {'metadata':{'labels':{}}}   ; FAIL  ; /metadata/labels/a*/
      {'metadata':{'labels':{'(a*)':'y','b':'?*'}}} ; {'metadata':{'labels':{'ab':'x','ac':'y'}}} ; FAIL ; /metadata/labels/b/
      {'data':{'=(a*)':'x'}}            ; {'data':{'ab':'y'}}           ; PASS  ;
      {'a':'x'}                         ; {'a':'conditional anchor mismatch'} ; FAIL ; /a/
      """)
  void followsAnchors(String pattern, String value, Status status, String path) {
    PatternVerdict verdict = describe(pattern, value);
    assertThat(verdict.status()).isEqualTo(status);
    assertThat(verdict.path()).isEqualTo(path == null ? "" : path);
  }

  @Test
  void givesEveryReasonForSkippingAList() {
    assertThat(describe("[{'(a)':1}]", "[{'a':2},{}]").message())
        .isEqualTo(
            "conditional anchor mismatch: resource value '2' does not match '1' at path /0/a/; "
                + "conditional anchor mismatch: conditional anchor key doesn't exist in the resource");
  }

  @Test
  void listsEveryFailureButNoUnmetCondition() {
    Pattern pattern = Pattern.of(json("[{'(on)':true,'a/b':1,'c':'*'}]"));
    JsonNode value = json("[{'on':true},{'on':false},{'on':true,'a/b':1}]");
    assertThat(pattern.describe(value, budget, Integer.MAX_VALUE).mismatches())
        .extracting(Mismatch::pointer)
        .containsExactly("/0/a~1b", "/0/c", "/2/c");
    assertThat(pattern.describe(value, budget, 1).mismatches()).hasSize(1);
  }

  @Test
  void fillsValuesAndKeysOfAnyShape() {
    Pattern written = Pattern.of(json("{'a':1,'b':['{{x}}'],'c':'{{y}}','d':{'{{k}}':1}}"));
    Pattern filled = written.filledWith(json("{'a':1,'b':['>2'],'c':{'(on)':1},'d':{'k':1}}"));
    assertThat(filled.matches(json("{'a':1,'b':[3],'c':{'on':1},'d':{'k':1}}"), budget)).isTrue();
    assertThat(filled.describe(json("{'c':{}}"), budget, 1).status()).isEqualTo(Status.SKIP);
  }
}
