package dev.pratique.cel.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Decision;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.Request;
import dev.pratique.cel.internal.language.Activation;
import dev.pratique.cel.internal.language.function.EvaluationInputs;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.cel.internal.library.Libraries;
import dev.pratique.cel.internal.library.authz.AuthorizationMode;
import dev.pratique.internal.value.budget.Budget;
import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the packaged jar beside the other modules, without the libraries that it has built in. */
class ModulePathIT {
  private static final String ON_THE_MODULE_PATH =
      ".*/(engine-(api|core|image)-[^/]*(?<!-tests)|(jackson|guava|failureaccess|snakeyaml|re2j|jmespath|bc)[^/]*)\\.jar";

  private static final String BUILT_IN =
      ".*/(dev/cel|com/google/protobuf|com/nimbusds|org/antlr|org/threeten)/.*";
  private static final String THIS_JAR = ".*/engine-cel-[^/]*\\.jar";

  public static final class Probe {
    private record Inputs(Instant now, RandomGenerator random) implements EvaluationInputs {}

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
      System.out.println("cel is in " + Libraries.class.getModule());
      System.out.println(
          AuthorizationMode.HTTP
              .environment(Libraries.STANDARD, inputs -> Values.NULL)
              .compile(
                  "'signed for ' + jwt.Decode('eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhbm4ifQ.smZZ8MPaDgotxo1D98cFfXd3XE37CXy7QGMhGo6egaE', 'secret').Claims.sub")
              .orElseThrow()
              .evaluate(
                  new Activation(
                      new Inputs(Instant.now(), new Random()), Budget.of(Limits.defaults()))));
    }
  }

  @Test
  void theJarHasNoClassOfAnotherLibrarysName() throws Exception {
    try (JarFile jar =
        new JarFile(
            Path.of(Libraries.class.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toFile())) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .anyMatch(name -> name.contains("/shaded/protobuf/"))
          .allMatch(name -> name.startsWith("dev/pratique/cel/"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void allThreeKindsOfRuleRun(boolean celIsAModule) throws Exception {
    Map<Boolean, String> paths =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(entry -> entry.replace('\\', '/'))
            .filter(entry -> !entry.matches(BUILT_IN))
            .collect(
                Collectors.partitioningBy(
                    entry ->
                        entry.matches(ON_THE_MODULE_PATH)
                            || (celIsAModule && entry.matches(THIS_JAR)),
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
            "cel: pass",
            "signed for ann",
            celIsAModule ? "cel is in module dev.pratique.cel" : "cel is in unnamed module");
    assertThat(java.waitFor()).isZero();
  }
}
