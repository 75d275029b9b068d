package dev.pratique.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Request;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.util.Yaml;
import io.kubernetes.client.util.generic.dynamic.Dynamics;
import java.util.List;
import org.junit.jupiter.api.Test;

class OfficialClientTest {
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: a, creationTimestamp: "2026-01-02T03:04:05Z"}
      spec:
        containers:
        - name: a
          resources: {limits: {memory: 4Gi}}
          livenessProbe: {tcpSocket: {port: 80}}
      """;

  @Test
  void theClientsObjectsAreDecidedAsTheirText() {
    for (Object pod : List.of(Yaml.loadAs(POD, V1Pod.class), Dynamics.newFromYaml(POD))) {
      Request request = Request.create(pod);
      assertThat(request.resource()).isEqualTo(Request.create(POD).resource());
      assertThat(EngineTest.POLICIES.evaluate(request).denialMessage())
          .get()
          .asString()
          .contains("too much memory");
    }
  }

  @Test
  void theClientsProtobufMessagesStillWork() throws Exception {
    V1.PodSpec spec = V1.PodSpec.newBuilder().setHostPID(true).build();
    assertThat(V1.PodSpec.parseFrom(spec.toByteArray()).getHostPID()).isTrue();
  }
}
