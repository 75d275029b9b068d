package dev.pratique.internal.document.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.gson.JsonParser;
import dev.pratique.Decision;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.kubernetes.client.custom.IntOrString;
import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.custom.V1Patch;
import io.kubernetes.client.openapi.models.CoreV1Event;
import io.kubernetes.client.openapi.models.V1Container;
import io.kubernetes.client.openapi.models.V1EmptyDirVolumeSource;
import io.kubernetes.client.openapi.models.V1HTTPGetAction;
import io.kubernetes.client.openapi.models.V1JSONSchemaProps;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1PodList;
import io.kubernetes.client.openapi.models.V1PodSpec;
import io.kubernetes.client.openapi.models.V1Probe;
import io.kubernetes.client.openapi.models.V1ResourceRequirements;
import io.kubernetes.client.openapi.models.V1Secret;
import io.kubernetes.client.openapi.models.V1Volume;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.ser.std.ToStringSerializer;

class ObjectTreesTest {
  private static final String POD =
      "{\"kind\":\"Pod\",\"spec\":{\"hostPID\":true,\"priority\":1,\"tolerations\":[null,\"a\"]}}";

  record Holder(Object value) {}

  record Widget(String kind, String unset, Optional<String> absent, Optional<Instant> since) {}

  record ForJackson3(@JsonSerialize(using = ToStringSerializer.class) int port) {}

  private static JsonNode yaml(String text) {
    return Request.payload(text).resource();
  }

  /** Checks a value on its own, in a map, in a list and in a bean. */
  private static void assertGives(Object value, String expected) {
    assertThat(Request.payload(value).resource()).isEqualTo(yaml(expected));
    for (Object holder : List.of(Map.of("value", List.of(value)), new Holder(List.of(value)))) {
      assertThat(Request.payload(holder).resource().at("/value/0")).isEqualTo(yaml(expected));
    }
  }

  @Test
  void readsTheTreesOfOtherLibraries() {
    assertGives(JsonMapper.shared().readTree(POD), POD);
    assertGives(JsonMapper.shared().readTree("\"a\""), "a");
    assertGives(JsonParser.parseString(POD), POD);
    assertThat(Request.create(JsonMapper.shared().readTree(POD)).kind()).isEqualTo("Pod");
  }

  @Test
  void givesAJackson3ApplicationThePatchAsText() {
    String policy =
        """
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata: {name: p}
        spec:
          rules:
          - name: r
            match: {resources: {kinds: [Pod]}}
            mutate: {patchStrategicMerge: {spec: {hostPID: false}}}
        """;
    JsonMapper mapper = JsonMapper.shared();
    Decision decision =
        PolicyEngine.create()
            .compile(Manifests.text(policy))
            .orElseThrow()
            .evaluate(Request.create(mapper.readTree(POD)));
    assertThat(decision.patchJson())
        .isEqualTo("[{\"op\":\"replace\",\"path\":\"/spec/hostPID\",\"value\":false}]");
    assertThat(mapper.readTree(decision.patchedResourceJson()))
        .isEqualTo(mapper.readTree(POD.replace("true", "false")));
  }

  @Test
  void leavesJackson3sAnnotationsToJackson3() {
    assertGives(new ForJackson3(80), "{port: '80'}");
  }

  @Test
  void readsTheOfficialClientsPodAsAClusterStoresIt() {
    V1Container container =
        new V1Container()
            .name("app")
            .resources(
                new V1ResourceRequirements()
                    .limits(Map.of("memory", new Quantity("2Gi"), "cpu", new Quantity("0.5"))))
            .livenessProbe(new V1Probe().httpGet(new V1HTTPGetAction().port(new IntOrString(80))))
            .startupProbe(
                new V1Probe().httpGet(new V1HTTPGetAction().port(new IntOrString("web"))));
    V1Pod pod =
        new V1Pod()
            .metadata(
                new V1ObjectMeta()
                    .name("a")
                    .creationTimestamp(OffsetDateTime.parse("2026-01-02T03:00+01:00")))
            .spec(
                new V1PodSpec()
                    .addContainersItem(container)
                    .addVolumesItem(
                        new V1Volume().name("v").emptyDir(new V1EmptyDirVolumeSource())));
    JsonNode expected =
        yaml(
            """
            apiVersion: v1
            kind: Pod
            metadata: {name: a, creationTimestamp: "2026-01-02T02:00:00Z"}
            spec:
              containers:
              - name: app
                resources: {limits: {memory: 2Gi, cpu: 500m}}
                livenessProbe: {httpGet: {port: 80}}
                startupProbe: {httpGet: {port: web}}
              volumes: [{name: v, emptyDir: {}}]
            """);
    assertThat(Request.create(pod).resource()).isEqualTo(expected);
    assertThat(Manifests.trees(List.of(new V1PodList().addItemsItem(pod))).read())
        .singleElement()
        .satisfies(item -> assertThat(item.tree()).isEqualTo(expected));
  }

  @Test
  void readsTheOfficialClientsOtherTypes() {
    assertGives(new V1Secret().putDataItem("a", new byte[] {'h', 'i'}), "{data: {a: aGk=}}");
    assertGives(
        new V1JSONSchemaProps()._default(List.of()).xKubernetesIntOrString(true),
        "{default: [], x-kubernetes-int-or-string: true}");
    assertThat(Request.create(new CoreV1Event()).resource())
        .isEqualTo(yaml("{apiVersion: v1, kind: Event}"));
  }

  @Test
  void readsFabric8Models() {
    Object pod =
        new PodBuilder()
            .withNewMetadata()
            .addToAdditionalProperties("since", Instant.EPOCH)
            .endMetadata()
            .withNewSpec()
            .addToOverhead("cpu", new io.fabric8.kubernetes.api.model.Quantity("250m"))
            .endSpec()
            .build();
    assertGives(
        pod,
        "{apiVersion: v1, kind: Pod, metadata: {since: '1970-01-01T00:00:00Z'}, spec: {overhead: {cpu: 250m}}}");
  }

  @Test
  void writesTimesAndNumbersAsPoliciesReadThem() {
    assertGives(OffsetDateTime.parse("2026-01-02T03:00+01:00"), "2026-01-02T03:00:00+01:00");
    assertGives(ZonedDateTime.parse("2026-01-02T03:00Z[UTC]"), "2026-01-02T03:00:00Z");
    assertGives(LocalDate.of(2026, 1, 2), "2026-01-02");
    assertGives(Duration.ofMinutes(90), "1h30m0s");
    assertGives(new BigDecimal("2.0"), "2");
    assertGives(0.1f, "0.1");
  }

  @Test
  void leavesUnsetFieldsOutOfAResourceOnly() {
    Widget widget = new Widget("Widget", null, Optional.empty(), Optional.of(Instant.EPOCH));
    assertThat(Request.create(widget).resource())
        .isEqualTo(yaml("{kind: Widget, since: '1970-01-01T00:00:00Z'}"));
    assertThat(Request.payload(widget).resource().path("unset").isNull()).isTrue();
  }

  @Test
  void refusesWhatHasNoJsonForm() {
    for (Object value :
        List.of(new Object(), Double.NaN, new CompletableFuture<>(), new V1Patch("[]"))) {
      for (Object holder : List.of(value, Map.of("a", value), new Holder(value))) {
        assertThatThrownBy(() -> Request.payload(holder))
            .isInstanceOf(InvalidInputException.class)
            .hasMessageContaining("cannot be turned into JSON");
      }
    }
  }

  @Test
  void refusesWhatHoldsItself() {
    List<Object> list = new ArrayList<>();
    list.add(new Holder(list));
    assertThatThrownBy(() -> Request.payload(list)).isInstanceOf(InvalidInputException.class);
  }
}
