package dev.pratique.testkit;

import static dev.pratique.testing.Samples.QUOTA;
import static dev.pratique.testing.Samples.TEAM;
import static dev.pratique.testing.Samples.TIER;
import static dev.pratique.testing.Samples.pod;
import static dev.pratique.testing.Samples.policy;
import static dev.pratique.testing.Samples.resource;
import static dev.pratique.testkit.Testers.tester;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Request;
import dev.pratique.testkit.Comparison.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static final String POD = pod("web", "");

  private static Comparison compare(String oldPolicies, String newPolicies, String resource) {
    return Comparison.of(
        tester(oldPolicies).policies(), tester(newPolicies).policies(), Request.create(resource));
  }

  @Test
  void ignoresNamesAndMessages() {
    Comparison comparison =
        compare(
            policy("old", "Pod", TEAM),
            policy("new", "Pod", TEAM.replace("name a team", "other")),
            POD);
    assertThat(comparison.differs()).isFalse();
    assertThat(comparison.isMatched()).isTrue();
    assertThat(
            compare(policy("old", "Service", TEAM), policy("new", "Service", TEAM), POD)
                .isMatched())
        .isFalse();
    assertThat(compare(policy("old", "Pod", QUOTA), policy("new", "Pod", QUOTA), POD).differs())
        .isFalse();
  }

  @Test
  void findsAnotherVerdict() {
    Comparison comparison =
        compare(
            policy("old", "Pod", TEAM.replace("Enforce", "Audit")),
            policy("new", "Pod", TEAM),
            POD);
    assertThat(comparison.differs()).isTrue();
    assertThat(comparison.toString())
        .startsWith(
            "Pod shop/web: flagged -> denied\n  Old policies:\n    old/r: fail: validation error");
  }

  @Test
  void tellsAnErrorFromAFailure() {
    Comparison comparison =
        compare(
            policy("old", "Pod", TEAM),
            policy("new", "Pod", TEAM.replace("?*", "{{ request.object.typo }}")),
            POD);
    assertThat(List.of(comparison.oldVerdict(), comparison.newVerdict()))
        .containsExactly(Verdict.DENIED, Verdict.DENIED_BY_ERROR);
  }

  @Test
  void findsAChangeThatAnotherDenialHides() {
    String always = policy("always", "Pod", TEAM);
    Comparison comparison =
        compare(always + policy("p", "Pod", TEAM), always + policy("p", "Service", TEAM), POD);
    assertThat(comparison.differs()).isTrue();
    assertThat(comparison.changedPolicies()).containsExactly("p");
  }

  @Test
  void findsAnotherPatch() {
    Comparison comparison =
        compare(policy("p", "Pod", TIER), policy("p", "Pod", TIER.replace("free", "gold")), POD);
    assertThat(comparison.patchDiffers()).isTrue();
    assertThat(comparison)
        .hasToString(
            """
        Pod shop/web: allowed as before
          Patched resource (- old, + new):
            /metadata/labels/tier
              - "free"
              + "gold"\
        """);
  }

  @Test
  void findsOtherGeneratedResources() {
    Comparison changed =
        compare(policy("p", "Pod", QUOTA), policy("p", "Pod", QUOTA.replace("'9'", "'8'")), POD);
    assertThat(changed.otherResourcesDiffer()).isTrue();
    assertThat(changed.toString()).contains("ConfigMap web/quota", "/data/pods");
    assertThat(compare(policy("p", "Pod", QUOTA), policy("p", "Service", QUOTA), POD).toString())
        .contains("- ConfigMap web/quota");
  }

  @Test
  void leavesOutTheValuesOfSecrets() {
    String rule = "mutate: {patchesJson6902: '[{op: remove, path: /data/key}]'}";
    Comparison comparison =
        compare(
            policy("p", "Pod", TIER),
            policy("p", "Secret", rule),
            resource("Secret", "name: s", "data: {key: aHVudGVyMg==}"));
    assertThat(comparison.toString())
        .contains("/data/key", "<hidden>")
        .doesNotContain("aHVudGVyMg");
  }
}
