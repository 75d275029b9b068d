package dev.pratique.offline.suite;

import static dev.pratique.testing.Samples.QUOTA;
import static dev.pratique.testing.Samples.TEAM;
import static dev.pratique.testing.Samples.TIER;
import static dev.pratique.testing.Samples.pod;
import static dev.pratique.testing.Samples.policy;
import static dev.pratique.testing.Samples.resource;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.offline.suite.ExpectationResult.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrictnessTest extends SuiteFolder {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      p  | r  | Pod     | good       | pass | PASSED | PASSED | Ok
      p  | r  | Pod     | shop/bad   | fail | PASSED | PASSED | Ok
      p  | r  | Service | svc        | skip | PASSED | PASSED | Ok
      p  | r  | Pod     | good       | fail | FAILED | FAILED | Want fail, got pass
      p  | r  | Pod     | bad        | pass | FAILED | FAILED | Want pass, got fail
      p  | r  | Pod     | bad        | skip | FAILED | FAILED | Want skip, got fail
      p  | r  | Pod     | bad        | error | FAILED | FAILED | Want error, got fail
      p  | r  | Service | svc        | pass | FAILED | WARNED | Want pass, but the rule did not match
      p  | r  | Service | svc        | fail | FAILED | WARNED | Want fail, but the rule did not match
      pp | r  | Pod     | good       | pass | FAILED | WARNED | There is no policy `pp`; try `p`
      x/p | r | Pod     | good       | pass | FAILED | WARNED | There is no policy `x/p`
      p  | rr | Pod     | good       | skip | FAILED | WARNED | The policy has no rule `rr`; try `r`
      p  | r  | Pod     | goud       | skip | FAILED | WARNED | The resources do not include Pod goud; try `good`
      p  | r  | Pod     | other/good | pass | FAILED | WARNED | The resources do not include Pod other/good; there is Pod shop/good
      p  | r  | Job     | good       | pass | FAILED | WARNED | The resources do not include Job good; there is Pod shop/good
      """)
  void comparesEveryExpectation(
      String policy,
      String rule,
      String kind,
      String name,
      String result,
      Outcome strict,
      Outcome lenient,
      String reason) {
    SuiteRunner suites =
        suite(
            "results: [{policy: %s, rule: %s, kind: %s, resources: [%s], result: %s}]"
                .formatted(policy, rule, kind, name, result));
    assertThat(suites.run().results())
        .singleElement()
        .satisfies(
            only -> {
              assertThat(only.outcome()).isEqualTo(strict);
              assertThat(only.reason()).startsWith(reason);
            });
    assertThat(suites.withLeniency().run().results())
        .extracting(ExpectationResult::outcome)
        .containsExactly(lenient);
  }

  @Test
  void saysWhyARuleDidNotFire() {
    assertThat(failure(expect("resources: [svc], result: fail")))
        .contains("kyverno-test.yaml:3:", "p/r on Service svc: fail", "Why:", "v1/Service");
  }

  @Test
  void failsOnAnInvalidPolicyWhateverIsExpected() {
    file("policy.yaml", policy("p", "Pod", "validate: {patern: {}}"));
    assertThat(failure(expect("resources: [good], result: skip")))
        .contains("The policy is invalid", "try `pattern`");
    assertThat(suite(expect("resources: [good], result: pass")).withLeniency().run().failures())
        .isEmpty();
    file(
        "policy.yaml", policy("p", "Pod", TEAM) + policy("other", "Pod", "validate: {patern: {}}"));
    assertThat(reasons(expect("resources: [good], result: pass")))
        .containsExactly("Ok", "A policy or an exception is invalid");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      results: [{policy: p, resorces: [good], result: pass}]                  | try `resources`
      results: [{policy: p, resources: [good], result: passed}]               | `passed` is not a result
      results: [{policy: p, resources: [good]}]                               | has no `result`
      results: [{resources: [good], result: pass}]                            | has no `policy`
      results: [{policy: p, resources: good, result: pass}]                   | has to be a list
      results: [{policy: p, resources: [''], result: pass}]                   | no name of a resource
      results: [{policy: p, result: pass, status: fail}]                      | contradicts
      results: []                                                             | expects nothing
      checks: [{match: {rule: {name: r}}}]                                    | asserts nothing
      results: [                                                              | invalid-yaml
      "variables: gone.yaml\\nresults: [{policy: p, result: pass}]"           | gone.yaml
      "context: https://a.example/c\\nresults: [{policy: p, result: pass}]"   | cannot name a URL
      """,
      quoteCharacter = '"')
  void aSuiteThatCannotBeReadFailsEvenWhenLenient(String fields, String problem) {
    assertThat(suite(fields.replace("\\n", "\n")).withLeniency().run().failures())
        .singleElement()
        .asString()
        .contains("The suite cannot be read", problem);
  }

  @Test
  void findingNothingToRunIsAFailure() {
    assertThat(reasons(SuiteRunner.in(folder)))
        .containsExactly("There is no kyverno-test.yaml below this folder");
    assertThat(reasons(SuiteRunner.in(folder.resolve("gone"))))
        .containsExactly("There is no such file or folder");
    assertThat(reasons(suite(expect("result: pass")).withSelector("policy=other")))
        .containsExactly("The selector matches no test");
    file("kyverno-test.yaml", "# later\n");
    assertThat(reasons(SuiteRunner.in(folder))).containsExactly("The file holds no suite");
  }

  @Test
  void oneBrokenSuiteDoesNotStopTheOthers() {
    file("a/kyverno-test.yaml", "results: [");
    assertThat(reasons(expect("resources: [good], result: pass")))
        .containsExactly("The suite cannot be read", "Ok");
  }

  @Test
  void comparesPatchedResources() {
    file("policy.yaml", policy("p", "Pod", TIER));
    String entry = "resources: [good], patchedResources: patched.yaml, result: ";
    assertThat(failure(expect(entry + "fail"))).contains("The expected resource cannot be read");
    file("patched.yaml", pod("bad", "tier: free") + pod("good", "tier: free, team: a"));
    assertThat(reasons(expect(entry + "pass"))).containsExactly("Ok");
    assertThat(reasons(expect(entry + "fail"))).containsExactly("Want fail, got pass");
    file("patched.yaml", pod("good", "tier: gold, team: a"));
    assertThat(failure(expect(entry + "pass")))
        .contains(
            "differs from patched.yaml", "/metadata/labels/tier\n    - \"gold\"\n    + \"free\"");
    assertThat(failure(expect(entry + "fail"))).contains("Want fail, got pass; as in Kyverno 1.19");
    assertThat(suite(expect(entry + "fail")).withLeniency().run().failures()).isEmpty();

    file("patched.yaml", pod("one", "") + pod("two", ""));
    assertThat(failure(expect(entry + "pass"))).contains("Pod shop/good is not in patched.yaml");
  }

  @Test
  void comparesTheResourceOfASkipToo() {
    file("policy.yaml", policy("p", "Pod", TIER));
    file("resources.yaml", pod("gold", "tier: gold"));
    file("patched.yaml", pod("gold", "tier: free"));
    assertThat(failure(expect("resources: [gold], patchedResources: patched.yaml, result: skip")))
        .contains("differs from patched.yaml");
  }

  @Test
  void comparesGeneratedResourcesBothWays() {
    file("policy.yaml", policy("p", "Namespace", QUOTA));
    file("resources.yaml", resource("Namespace", "name: shop", "spec: {}"));
    String quota = resource("ConfigMap", "name: quota, namespace: shop", "data: {pods: '9'}");
    String entry = expect("resources: [shop], generatedResource: generated.yaml, result: pass");
    file("generated.yaml", quota);
    assertThat(reasons(entry)).containsExactly("Ok");
    file("generated.yaml", quota.replace("'9'", "9"));
    assertThat(failure(entry)).contains("/data/pods");
    file("generated.yaml", quota + quota.replace("quota", "more"));
    assertThat(failure(entry))
        .contains("ConfigMap shop/more is in generated.yaml, but was not generated");
    file("policy.yaml", policy("p", "Namespace", TIER));
    assertThat(failure(entry)).contains("Nothing was generated");
  }

  @Test
  void failsBelowTheRequiredCoverage() {
    String both =
        "results: [{policy: p, resources: [good], result: pass}, {policy: p, resources: [bad], result: fail}]";
    assertThat(reasons(suite(both).withMinimumCoverage(100))).containsExactly("Ok", "Ok", "Ok");
    assertThat(suite(expect("resources: [svc], result: skip")).run().coverage().toString())
        .contains("ran unchecked");
    assertThat(reasons(suite(expect("resources: [good], result: pass")).withMinimumCoverage(100)))
        .containsExactly("Ok", "Coverage is 50%, below the required 100%");
  }

  @Test
  void saysThatANamesakeIsNotTested() {
    file("resources.yaml", pod("web", "team: a") + pod("web", ""));
    assertThat(reasons(expect("resources: [web], result: pass")))
        .singleElement()
        .asString()
        .startsWith("Ok; ")
        .endsWith("resources.yaml:3:1 is not tested");
  }
}
