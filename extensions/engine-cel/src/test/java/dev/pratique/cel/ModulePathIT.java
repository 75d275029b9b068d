package dev.pratique.cel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Runs the engine and engine-image as modules, with this module beside them on the class path. */
class ModulePathIT {
  private static final String ON_THE_MODULE_PATH =
      ".*/(engine-(api|core|image)-[^/]*(?<!-tests)|(jackson|guava|failureaccess|snakeyaml|re2j|jmespath|bc)[^/]*)\\.jar";

  public static final class Probe {
    private Probe() {}

    public static void main(String[] args) {
      PolicyEngine engine = PolicyEngine.create();
      Decision decision =
          engine
              .compile(
                  Manifests.text(
                      """
          apiVersion: kyverno.io/v1
          kind: ClusterPolicy
          metadata: {name: classic}
          spec:
            rules:
            - name: name
              match: {resources: {kinds: [Pod]}}
              mutate: {patchStrategicMerge: {spec: {containers: [{name: app, tty: "{{ regex_match('^w', request.object.metadata.name) }}"}]}}}
            - name: image
              match: {resources: {kinds: [Pod]}}
              verifyImages: [{imageReferences: ['*'], mutateDigest: false, required: false}]
          ---
          apiVersion: policies.kyverno.io/v1
          kind: ValidatingPolicy
          metadata: {name: cel}
          spec:
            matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
            validations: [{expression: 'object.spec.containers[0].tty'}]
          """))
              .orElseThrow()
              .evaluate(
                  Request.create(
                      "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: 'app:1'}]}}"));
      System.out.println(engine.getClass().getModule() + " " + decision);
    }
  }

  @Test
  void allThreeKindsOfRuleRun() throws Exception {
    Map<Boolean, String> paths =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .collect(
                Collectors.partitioningBy(
                    entry -> entry.replace('\\', '/').matches(ON_THE_MODULE_PATH),
                    Collectors.joining(File.pathSeparator)));
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--module-path",
                paths.get(true),
                "--add-modules",
                "dev.pratique",
                "--class-path",
                paths.get(false),
                Probe.class.getName())
            .redirectErrorStream(true)
            .start();

    String output = new String(java.getInputStream().readAllBytes(), UTF_8);

    assertThat(output)
        .contains(
            "module dev.pratique.core",
            "classic/name: pass",
            "classic/image: fail: missing digest",
            "cel: pass");
    assertThat(java.waitFor()).isZero();
  }
}
