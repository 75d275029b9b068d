package dev.pratique.kubernetes.internal.source;

import static dev.pratique.kubernetes.FakeApiServer.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.pratique.Deadline;
import dev.pratique.User;
import dev.pratique.internal.extension.request.RoleBindings;
import dev.pratique.kubernetes.Eventually;
import dev.pratique.kubernetes.FakeApiServer;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.ApiException;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Ref;
import dev.pratique.kubernetes.internal.work.WorkQueue;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.RoleSource;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClusterSourcesTest {
  private final FakeApiServer server = new FakeApiServer();
  private final Connection connection = server.connect();
  private final WorkQueue housekeeping = new WorkQueue("test");
  private final ClusterSources sources = new ClusterSources(connection, housekeeping);

  @AfterEach
  void stop() {
    housekeeping.close();
    sources.close();
    server.close();
  }

  private Lookup<JsonNode> secret(String name) {
    return sources.get("v1", "Secret", "shop", name, Api.patiently());
  }

  @Test
  void onlyNotFoundIsAnAbsence() {
    server.answerOnce("secrets/guarded", 403, "message: secrets is forbidden");

    assertThat(secret("none")).hasToString("absent");
    assertThat(secret("guarded")).hasToString("failed: secrets is forbidden");
    assertThat(sources.list("example.com/v1", "Widget", "", Api.patiently())).hasToString("absent");
  }

  @Test
  void aListInAVersionThatHasJustBeenRetiredIsNotEmpty() {
    server.answerOnce("pods?label", 404, "message: no such route");

    assertThat(sources.list("v1", "Pod", "", Api.patiently())).hasToString("failed: no such route");
  }

  @Test
  void aThrottledRequestIsRepeated() {
    server.answerOnce("secrets/key", 429, "message: slow down");
    server.answerOnce("secrets/key", 200, "kind: Secret");

    assertThat(secret("key").value()).contains(yaml("kind: Secret"));
  }

  @Test
  void aServerThatHangsIsAFailureAtTheDeadline() {
    synchronized (server) {
      assertThat(
              sources
                  .get("v1", "Secret", "shop", "key", Deadline.after(Duration.ofMillis(50)))
                  .failure())
          .isPresent();
    }
  }

  @Test
  void aNameCannotLeadToAnotherPath() {
    server.requests().clear();

    assertThat(
            Stream.of("../../kube-system/secrets/key", "..", "", "a?watch=1 #").map(this::secret))
        .allSatisfy(lookup -> assertThat(lookup).hasToString("absent"));
    assertThat(server.requests())
        .containsExactly("GET /api/v1/namespaces/shop/secrets/a%3Fwatch%3D1%20%23");
  }

  @Test
  void aListGoesThroughItsPagesEvenWhenItsSnapshotExpires() {
    server.answerOnce("continue=old", 410, "metadata: {continue: new}");
    server.answerOnce("continue=new", 200, "items: [{metadata: {name: b}}]");
    server.answerOnce(
        "pods?label", 200, "{metadata: {continue: old}, items: [{metadata: {name: a}}]}");

    assertThat(sources.list("v1", "Pod", "", Api.patiently()).value().orElseThrow())
        .map(Ref::of)
        .containsExactly(new Ref("v1", "Pod", "", "a"), new Ref("v1", "Pod", "", "b"));
  }

  @Test
  void discoveryIsNotTakenFromAServerThatIsStartingOrFromAStaleGroup() {
    server.answerOnce("/readyz", 500, "{}");
    server.answerOnce("/readyz", 500, "{}");
    assertThatThrownBy(() -> connection.discovery().refresh(Api.patiently()))
        .isInstanceOf(ApiException.class);

    server.answerOnce(
        "GET /apis",
        200,
        "items: [{metadata: {name: apps}, versions: [{version: v1, freshness: Stale}]}]");
    Catalog catalog = connection.discovery().refresh(Api.patiently());

    assertThat(catalog.find("apps/v1", "Deployment")).isPresent();
    assertThat(catalog.find("wgpolicyk8s.io/v1alpha2", "PolicyReport")).isEmpty();
  }

  @Test
  void rolesComeFromEveryBindingOfTheUserAndTheirGroups() {
    JsonNode bindings =
        yaml(
            """
            - {metadata: {namespace: shop}, roleRef: {kind: Role, name: cashier}, subjects: [{kind: ServiceAccount, name: till}]}
            - {metadata: {namespace: bank}, roleRef: {kind: Role, name: teller}, subjects: [{kind: ServiceAccount, name: till}]}
            - {metadata: {namespace: bank}, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: Group, name: "system:authenticated"}]}
            - {roleRef: {kind: ClusterRole, name: admin}, subjects: [{kind: User, name: till}]}
            """);

    RoleSource roles = new RoleBindings(deadline -> Lookup.found(Lists.newArrayList(bindings)));
    User till = User.serviceAccount("shop", "till");

    User atHome = roles.withRolesIn("shop", till, Api.patiently()).value().orElseThrow();
    assertThat(atHome.roles()).containsExactly("shop:cashier");
    assertThat(atHome.clusterRoles()).isEmpty();
    assertThat(
            roles.withRolesIn("bank", till, Api.patiently()).value().orElseThrow().clusterRoles())
        .containsExactly("view");
  }

  private void configMap(String name, String value) {
    connection
        .resources()
        .create(
            yaml(
                "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: %s}, data: {key: %s}}"
                    .formatted(name, value)));
  }

  private static Lookup<List<JsonNode>> configMaps(ClusterSources from) {
    return from.list("v1", "ConfigMap", "", Api.patiently());
  }

  private boolean isServedByAWatch(ClusterSources from) {
    server.requests().clear();
    return configMaps(from).value().isPresent() && server.requests().isEmpty();
  }

  @Test
  void aWatchThatIsLaterForbiddenServesNothingStale() {
    configMap("allowed", "a");
    sources.mirrorLists(selection -> true);
    Eventually.holds("the watch", () -> isServedByAWatch(sources));

    server.forbid(request -> request.contains("configmaps"));

    Eventually.holds("the failure", () -> configMaps(sources).failure().isPresent());
  }

  @Test
  void watchesAndListsHoldABoundedNumberOfBytes() {
    try (ClusterSources small = new ClusterSources(connection, housekeeping, 10_000)) {
      configMap("first", "x".repeat(6_000));
      small.mirrorLists(selection -> true);
      Eventually.holds("the watch", () -> isServedByAWatch(small));

      configMap("second", "x".repeat(6_000));

      Eventually.holds("the failure", () -> configMaps(small).failure().isPresent());
      assertThat(configMaps(small).failure().orElseThrow())
          .contains("more than 10000 bytes of heap");
    }
  }
}
