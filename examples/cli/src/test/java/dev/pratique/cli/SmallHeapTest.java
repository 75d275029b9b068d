package dev.pratique.cli;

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
}
