package dev.pratique.kubernetes.internal.background;

import static dev.pratique.kubernetes.FakeApiServer.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import org.junit.jupiter.api.Test;

class AdmittedTest {
  private static boolean tookEffect(String request, String stored) {
    return new Admitted(yaml("request: {" + request + "}"))
        .tookEffect(stored.isEmpty() ? MissingNode.getInstance() : yaml(stored));
  }

  @Test
  void aCreationShowsByItsUid() {
    String request = "operation: CREATE, object: {metadata: {uid: a}}";

    assertThat(tookEffect(request, "metadata: {uid: a}")).isTrue();
    assertThat(tookEffect(request, "metadata: {uid: b}")).isFalse();
    assertThat(tookEffect(request, "")).isFalse();
  }

  @Test
  void anUpdateShowsByWhatItChangedWhateverElseHas() {
    String request =
        "operation: UPDATE, oldObject: {metadata: {uid: a, generation: 1, labels: {old: x}}},"
            + " object: {metadata: {uid: a, generation: 2}, data: {new: x}}";

    assertThat(
            tookEffect(
                request,
                "{metadata: {uid: a, generation: 9, labels: {more: x}}, data: {new: x, more: x}}"))
        .isTrue();
    assertThat(
            tookEffect(
                request, "{metadata: {uid: a, generation: 2, labels: {old: x}}, data: {new: x}}"))
        .isFalse();
    assertThat(tookEffect(request, "{metadata: {uid: a, generation: 2}, data: {new: other}}"))
        .isFalse();
  }

  @Test
  void aDeletionShowsOnceItHasBegun() {
    String request = "operation: DELETE, oldObject: {metadata: {uid: a}}";

    assertThat(tookEffect(request, "")).isTrue();
    assertThat(tookEffect(request, "metadata: {uid: a, deletionTimestamp: now}")).isTrue();
    assertThat(tookEffect(request, "metadata: {uid: b}")).isTrue();
    assertThat(tookEffect(request, "metadata: {uid: a}")).isFalse();
  }

  @Test
  void aSubresourceShowsInItsParent() {
    String scale = "operation: UPDATE, subResource: scale, object: {metadata: {uid: a}, spec: {}}";
    String binding = "operation: CREATE, subResource: binding, object: {target: {name: node}}";

    assertThat(tookEffect(scale, "{metadata: {uid: a}, spec: {replicas: 0}}")).isTrue();
    assertThat(tookEffect(scale, "{metadata: {uid: a}, spec: {replicas: 2}}")).isFalse();
    assertThat(tookEffect(binding, "spec: {nodeName: node}")).isTrue();
    assertThat(tookEffect(binding, "spec: {}")).isFalse();
    assertThat(tookEffect("operation: CREATE, subResource: eviction", "metadata: {uid: a}"))
        .isFalse();
  }
}
