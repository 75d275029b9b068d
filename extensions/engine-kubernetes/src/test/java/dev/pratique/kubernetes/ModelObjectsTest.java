package dev.pratique.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ModelObjectsTest {
  @Test
  void aFabric8ObjectGoesStraightIntoARequest() {
    String spec =
        "rules: [{name: r, match: {any: [{resources: {kinds: [Pod]}}]}, validate: {failureAction: Enforce,"
            + " pattern: {spec: {containers: [{resources: {limits: {memory: '<=1Gi'}}}]}}}}]";
    PolicySet policies =
        PolicyEngine.create()
            .compile(Manifests.text(TestPolicies.clusterPolicy("p", spec)))
            .orElseThrow();

    assertThat(Stream.of("1024Mi", "1025Mi"))
        .map(
            memory ->
                new PodBuilder()
                    .withNewSpec()
                    .addNewContainer()
                    .withNewResources()
                    .addToLimits("memory", new Quantity(memory))
                    .endResources()
                    .endContainer()
                    .endSpec()
                    .build())
        .map(pod -> policies.evaluate(Request.create(pod)).allowed())
        .containsExactly(true, false);
  }
}
