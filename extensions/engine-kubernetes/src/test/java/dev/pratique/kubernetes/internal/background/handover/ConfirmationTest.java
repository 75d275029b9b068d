package dev.pratique.kubernetes.internal.background.handover;

import static dev.pratique.kubernetes.FakeApiServer.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.Request;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.internal.background.TestController;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ConfirmationTest {
  private static Confirmation of(String request) {
    return Confirmation.of(
        yaml("request: {" + request + "}"), FakeApiServer.CATALOG, Instant.EPOCH);
  }

  private static boolean shows(String request, String stored) {
    return of(request).isShownBy(stored.isEmpty() ? MissingNode.getInstance() : yaml(stored));
  }

  @Test
  void aCreationShowsByItsUid() {
    String request = "operation: CREATE, object: {metadata: {uid: a}}";
    assertThat(shows(request, "metadata: {uid: a}")).isTrue();
    assertThat(shows(request, "metadata: {uid: b}")).isFalse();
    assertThat(shows(request, "")).isFalse();
  }

  @Test
  void aCreationInAMutatingCallShowsByItsTime() {
    Confirmation creation =
        Confirmation.ofMutation(
            Request.create(TestController.configMapWith("a", "")),
            Instant.parse("2030-01-01T00:00:10.5Z"));
    assertThat(creation.isShownBy(yaml("metadata: {creationTimestamp: '2030-01-01T00:00:10Z'}")))
        .isTrue();
    assertThat(creation.isShownBy(yaml("metadata: {creationTimestamp: '2030-01-01T00:00:01Z'}")))
        .isFalse();
  }

  @Test
  void anUpdateShowsByWhatItChangedWhateverElseHas() {
    String request =
        "operation: UPDATE, oldObject: {metadata: {uid: a, generation: 1, labels: {o/l~d: x}}},"
            + " object: {metadata: {uid: a, generation: 2}, data: {new: x}}";
    assertThat(
            shows(
                request,
                "{metadata: {uid: a, generation: 9, labels: {more: x}}, data: {new: x, more: x}}"))
        .isTrue();
    assertThat(
            shows(
                request, "{metadata: {uid: a, generation: 2, labels: {o/l~d: x}}, data: {new: x}}"))
        .isFalse();
    assertThat(shows(request, "{metadata: {uid: a, generation: 2}, data: {new: other}}")).isFalse();
  }

  @Test
  void newDataInASecretShowsByItsVersionAndLeavesNoHash() {
    String secret =
        "{apiVersion: v1, kind: Secret, metadata: {uid: a, resourceVersion: '%s'}, data: {k: %s}}";
    String request =
        "operation: UPDATE, oldObject: "
            + secret.formatted(1, "a")
            + ", object: "
            + secret.formatted(1, "b");
    assertThat(of(request).values()).isEmpty();
    assertThat(shows(request, secret.formatted(2, "b"))).isTrue();
    assertThat(shows(request, secret.formatted(1, "a"))).isFalse();
  }

  @Test
  void aDeletionShowsOnceItHasBegun() {
    String request = "operation: DELETE, oldObject: {metadata: {uid: a}}";
    assertThat(shows(request, "")).isTrue();
    assertThat(shows(request, "metadata: {uid: a, deletionTimestamp: now}")).isTrue();
    assertThat(shows(request, "metadata: {uid: b}")).isTrue();
    assertThat(shows(request, "metadata: {uid: a}")).isFalse();
  }

  @Test
  void aSubresourceShowsInItsParent() {
    String scale = "operation: UPDATE, subResource: scale, object: {metadata: {uid: a}, spec: {}}";
    String binding = "operation: CREATE, subResource: binding, object: {target: {name: node}}";
    assertThat(shows(scale, "{metadata: {uid: a}, spec: {replicas: 0}}")).isTrue();
    assertThat(shows(scale, "{metadata: {uid: a}, spec: {replicas: 2}}")).isFalse();
    assertThat(shows(binding, "spec: {nodeName: node}")).isTrue();
    assertThat(shows(binding, "spec: {}")).isFalse();
    assertThat(shows("operation: CREATE, subResource: eviction", "metadata: {uid: a}")).isFalse();
  }
}
