package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.testing.SmallHeap;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Input past a limit, given to the command line in a JVM of its own with 256 MiB. */
class SmallHeapTest extends Workspace {
  @Test
  void documentsPastALimitAreNamed() throws Exception {
    file("in/deep.yaml", "kind: " + "[".repeat(100_000) + "]".repeat(100_000));
    file(
        "in/aliases.yaml",
        IntStream.range(0, 45)
            .mapToObj(i -> "a%s: &a%s [*a%s, *a%s]\n".formatted(i + 1, i + 1, i, i))
            .collect(joining("", "kind: A\na0: &a0 [x, x]\n", "")));
    String tiny = "{\"kind\": [" + "{},".repeat(5_000_000) + "1]}\n---\n";
    file("in/tiny.yaml", tiny.repeat(6));
    String megabyte = "x".repeat(1 << 20);
    try (Writer out = Files.newBufferedWriter(folder.resolve("in/scalar.yaml"))) {
      out.write("kind: ");
      for (int i = 0; i < 300; i++) {
        out.write(megabyte);
      }
    }

    SmallHeap run =
        SmallHeap.run(Main.class, "apply", policy("p", LIMITS), "-r", folder.resolve("in"));

    assertThat(run.output())
        .containsPattern("deep.yaml.*\\(limit: depth\\)")
        .containsPattern("aliases.yaml.*\\(limit: aliasExpansion\\)")
        .containsPattern("tiny.yaml.*\\(limit: documentValues\\)")
        .containsPattern("scalar.yaml.*\\(limit: documentSize\\)");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void rulesPastALimitAreErrors() throws Exception {
    String list = "list: request.object.spec.list";
    policy(
        "policies/loops",
        "validate: {foreach: [{%s, foreach: [{%s, deny: {conditions: [{key: 1, operator: Equals, value: 2}]}}]}]}"
            .formatted(list, list));
    policy(
        "policies/maps",
        "validate: {cel: {expressions: [{expression: \"object.spec.list.map(a, object.spec.list.map(b, {'b': b})) == []\"}]}}");
    String pod =
        "apiVersion: v1\nkind: Pod\nmetadata: {name: %s}\nspec: {list: ["
            + "1,".repeat(20_000)
            + "]}\n---\n";
    Path pods =
        file(
            "pods.yaml",
            IntStream.range(0, 4).mapToObj(i -> pod.formatted("p" + i)).collect(joining()));

    SmallHeap run = SmallHeap.run(Main.class, "apply", folder.resolve("policies"), "-r", pods);

    assertThat(run.output()).contains("(limit: steps)", "(limit: outputSize)", "error: 8");
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  void twentyThousandResourcesFitInASuiteAndAsTargets() throws Exception {
    String container =
        "{name: c%d, image: 'app:%2$d', memory: 1Gi, env: [{name: A, value: a%2$d}, {name: B, value: b}], ports: [{containerPort: 80}], resources: {limits: {cpu: 1}}, securityContext: {capabilities: {drop: [ALL]}}}";
    String pod =
        "{apiVersion: v1, kind: Pod, metadata: {name: p%d, labels: {app: a%1$d}}, spec: {containers: [%s, %s, %s]}}\n---\n";
    Path pods =
        file(
            "pods.yaml",
            IntStream.range(0, 20_000)
                .mapToObj(
                    i ->
                        pod.formatted(
                            i,
                            container.formatted(1, i),
                            container.formatted(2, i),
                            container.formatted(3, i)))
                .collect(joining()));
    Path policy = policy("limits", LIMITS);
    String names = IntStream.range(0, 20_000).mapToObj(i -> "p" + i).collect(joining(", "));
    Path suite =
        file(
            "kyverno-test.yaml",
            "{name: t, policies: [limits.yaml], resources: [pods.yaml], results: [{policy: limits, result: pass, resources: ["
                + names
                + "]}]}");
    assertThat(SmallHeap.run(Main.class, "test", suite, "--fail-only").output())
        .contains("0 out of 20000 tests failed");
    assertThat(
            SmallHeap.run(
                    Main.class,
                    "apply",
                    policy,
                    "-r",
                    file("a.yaml", pod("a", "1Gi")),
                    "--target-resource",
                    pods)
                .output())
        .contains("pass: 1,");
  }

  @Test
  void runningOutOfMemoryIsOneLineAndItsOwnExitCode() throws Exception {
    Path large =
        file("large.json", "{\"kind\": \"Pod\", \"list\": [" + "{},".repeat(900_000) + "{}]}");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx24m",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "apply",
                policy("p", LIMITS).toString(),
                "-r",
                large.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(child.getInputStream().readAllBytes(), UTF_8))
        .hasLineCount(1)
        .startsWith("error: out of memory");
    assertThat(child.waitFor()).isEqualTo(3);
  }

  @Test
  void aPodWithAMillionValuesIsCheckedOrRefused() throws Exception {
    Path pod =
        file(
            "pod.json",
            "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"metadata\": {\"name\": \"a\"}, \"spec\": {\"containers\": ["
                + "{},".repeat(980_000)
                + "{}]}}");
    Path named = policy("p", "validate: {pattern: {spec: {containers: [{name: '?*'}]}}}");
    assertThat(SmallHeap.run(Main.class, "apply", named, "-r", pod).output()).contains("fail: 1,");
    assertThat(SmallHeap.run(Main.class, "apply", named, "-r", pod, "--server-defaults").output())
        .contains("(limit: documentValues)");
  }
}
