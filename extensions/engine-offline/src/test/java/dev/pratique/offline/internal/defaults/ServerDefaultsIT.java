package dev.pratique.offline.internal.defaults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.internal.value.json.Json;
import dev.pratique.offline.internal.resource.ResourceDiff;
import dev.pratique.offline.internal.resource.ResourceId;
import dev.pratique.testing.ControlPlane;
import dev.pratique.testing.Samples;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Holds our defaults to those of a real API server, which fills them in on a dry run. */
class ServerDefaultsIT {
  /** What the server adds only after mutation, or through an admission plugin of its own. */
  private static final List<String> ADDED_LATER =
      List.of(
          "/status",
          "/metadata/uid",
          "/metadata/annotations/deprecated.daemonset.template.generation",
          "/metadata/creationTimestamp",
          "/metadata/generation",
          "/metadata/namespace",
          "/metadata/finalizers",
          "/spec/finalizers",
          "/spec/clusterIP",
          "/spec/clusterIPs",
          "/spec/ipFamilies",
          "/spec/ipFamilyPolicy",
          "/spec/tolerations",
          "/spec/priority",
          "/spec/preemptionPolicy");

  @TestFactory
  Stream<DynamicTest> areWhatADryRunGives() throws IOException {
    List<Manifest> written = Manifests.classpath("defaults/resources.yaml").read();
    List<Manifest> definitions = Manifests.classpath("defaults/definition.yaml").read();
    ServerDefaults defaults = new ServerDefaults(definitions);
    JsonNode stored;
    try (ControlPlane plane = ControlPlane.start()) {
      plane.apply(
          Manifests.toYaml(definitions.get(0).tree())
              + "---\n"
              + Samples.resource("ServiceAccount", "name: app", ""));
      plane.kubectl("wait", "--for=condition=Established", "crd/widgets.example.com");
      ControlPlane.Result dryRun =
          plane.run(
              written.stream().map(each -> Manifests.toYaml(each.tree())).collect(joining("---\n")),
              "create",
              "--dry-run=server",
              "--output=json",
              "--filename=-");
      assertThat(dryRun.exitCode()).as(dryRun.errors()).isZero();
      stored =
          Json.array()
              .addAll(Manifests.text(dryRun.output()).read().stream().map(Manifest::tree).toList());
    }
    assertThat(stored).hasSameSizeAs(written);
    return IntStream.range(0, written.size())
        .mapToObj(
            i ->
                DynamicTest.dynamicTest(
                    ResourceId.of(written.get(i).tree()).toString(),
                    () ->
                        assertThat(
                                ResourceDiff.between(
                                    comparable(stored.get(i)),
                                    comparable(defaults.applyTo(written.get(i).tree()))))
                            .isEmpty()));
  }

  private static JsonNode comparable(JsonNode resource) {
    JsonNode copy = resource.deepCopy();
    for (String field : ADDED_LATER) {
      JsonPointer pointer = JsonPointer.compile(field);
      if (copy.at(pointer.head()) instanceof ObjectNode owner) {
        if (owner.remove(pointer.last().getMatchingProperty()) != null
            && owner.isEmpty()
            && field.contains("annotations")) {
          ((ObjectNode) copy.get("metadata")).remove("annotations");
        }
      }
    }
    return copy;
  }
}
