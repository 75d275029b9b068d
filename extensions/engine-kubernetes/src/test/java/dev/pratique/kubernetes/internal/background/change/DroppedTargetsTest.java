package dev.pratique.kubernetes.internal.background.change;

import static dev.pratique.kubernetes.internal.background.TestController.configMap;
import static dev.pratique.kubernetes.internal.background.TestController.configMapWith;
import static dev.pratique.kubernetes.internal.background.TestController.data;
import static dev.pratique.kubernetes.internal.background.TestController.label;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.internal.background.TestController;
import dev.pratique.kubernetes.internal.client.Ref;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class DroppedTargetsTest {
  private static final Ref SOURCE = new Ref("v1", "ConfigMap", "origin", "shared");
  private static final Ref CLONE = configMap("shared");
  private static final String LISTED =
      "resource.List('v1', 'configmaps', 'origin', {'share': 'all'}).items";
  private static final String NONE_YET =
      "resource.Get('v1', 'configmaps', 'shop', 'shared') == null";

  private final TestController test = new TestController().lead();

  @AfterEach
  void stop() {
    test.close();
  }

  private void generating(String expression) {
    test.policy(
        """
        apiVersion: policies.kyverno.io/v1
        kind: GeneratingPolicy
        metadata: {name: g}
        spec:
          evaluation: {synchronize: {enabled: true}}
          matchConstraints:
            resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps], resourceNames: [trigger]}]
          generate: [{expression: "%s"}]
        """
            .formatted(expression));
  }

  private void storeSource() {
    test.store(configMapWith("shared", "share: all").replace("shop", "origin"));
  }

  private void awaitClone() {
    storeSource();
    test.create("alice", configMapWith("trigger", "role: trigger"));
    Eventually.holds("the clone", () -> test.has(CLONE));
    test.settle();
  }

  private void assertNothingWasDeleted() {
    test.settle();
    assertThat(test.server.requests()).noneMatch(it -> it.matches("DELETE .*/configmaps/.*"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCloneGoesWhenItsSourceLeavesTheListWhileNoLeaderRuns(boolean classic) {
    if (classic) {
      test.rule(
          "generate: {synchronize: true, namespace: shop, cloneList: {namespace: origin, kinds: [v1/ConfigMap], selector: {matchLabels: {share: all}}}}");
    } else {
      generating("generator.apply('shop', " + LISTED + ")");
    }
    awaitClone();

    test.resign();
    test.edit(SOURCE, label("share", "none"));
    test.lead();

    Eventually.holds("the clone to go", () -> !test.has(CLONE));
  }

  @Test
  void aCloneThatMadeItsOwnConditionFalseOutlastsChangesToItsSourceAndPolicy() {
    String expression = "!(" + NONE_YET + ") || generator.apply('shop', " + LISTED + ")";
    generating(expression);
    awaitClone();

    test.edit(SOURCE, data("key", "new"));
    test.settle();
    generating(expression + " || false");
    assertNothingWasDeleted();

    test.resources.delete(SOURCE);
    Eventually.holds("the clone to go", () -> !test.has(CLONE));
  }

  @Test
  void aLookupThatADefaultCoversIsNoEvidence() {
    test.store(configMapWith("settings", ""));
    test.rule(
        "context: [{name: names, apiCall: {urlPath: /api/v1/namespaces/shop/configmaps/settings, jmesPath: \"['shared']\", default: []}}],"
            + " generate: {synchronize: true, foreach: [{list: \"[names, ['other']][]\", apiVersion: v1, kind: ConfigMap, namespace: shop,"
            + " name: '{{ element }}', clone: {namespace: origin, name: '{{ element }}'}}]}");
    test.store(configMapWith("other", "").replace("shop", "origin"));
    awaitClone();

    test.server.forbid(request -> request.contains("/configmaps/settings"));
    test.edit(SOURCE, data("key", "new"));

    assertNothingWasDeleted();
  }

  @Test
  void anEditIsEvidenceOnlyOnceEveryLookupSucceeds() {
    test.store(configMapWith("settings", ""));
    generating("generator.apply('shop', " + LISTED + ")");
    awaitClone();

    test.server.forbid(request -> request.contains("/secrets/settings"));
    generating("resource.Get('v1', 'secrets', 'shop', 'settings') == null || true");
    assertNothingWasDeleted();

    test.server.forbid(request -> false);
    test.resign();
    test.lead();
    Eventually.holds("the clone to go", () -> !test.has(CLONE));
  }
}
