package dev.pratique.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.PolicySet;
import dev.pratique.Request;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds what the manual shows against what the test kit does with the quickstart's files. */
class ManualTest {
  private static final Path ROOT = Path.of("..", "..");
  private static final Path QUICKSTART = ROOT.resolve("examples/quickstart");

  private final PolicyTester policies =
      PolicyTester.builder(Manifests.of(QUICKSTART.resolve("policies"))).build();
  private final List<Manifest> workloads = Manifests.of(QUICKSTART.resolve("manifests")).read();

  private static void isShown(Object output) throws IOException {
    String relative =
        output
            .toString()
            .replace(QUICKSTART + File.separator, "")
            .replace("policies\\", "policies/");
    assertThat(read(ROOT.resolve("docs/guide/testing.md"))).contains("```\n" + relative + "\n```");
  }

  private static String read(Path file) throws IOException {
    return Files.readString(file).replace("\r\n", "\n");
  }

  @Test
  void showsARealFailure() throws IOException {
    isShown(
        catchThrowable(
                () ->
                    PolicyAssertions.assertThat(policies.create(workloads.get(2)))
                        .passesRule("safe-to-evict"))
            .getMessage());
  }

  @Test
  void showsARealDifference() throws IOException {
    isShown(
        catchThrowable(
                () -> PolicyAssertions.assertThat(policies.create(workloads.get(0))).isNotPatched())
            .getMessage());
  }

  @Test
  void showsRealCoverage() throws IOException {
    isShown(PolicySuites.in(QUICKSTART.resolve("suites")).run().coverage());
  }

  @Test
  void showsARealComparison() throws IOException {
    Path memory = QUICKSTART.resolve("policies/memory.yaml");
    PolicySet relaxed = Testers.tester(read(memory).replace("<=2Gi", "<=8Gi")).policies();
    isShown(
        Comparison.of(
            Testers.tester(read(memory)).policies(), relaxed, Request.create(workloads.get(1))));
  }

  @Test
  void showsTheQuickstartsTest() throws IOException {
    String manual = read(ROOT.resolve("docs/guide/testing.md"));
    int start = manual.indexOf("@PolicyTest");
    assertThat(read(QUICKSTART.resolve("src/test/java/dev/pratique/quickstart/PoliciesTest.java")))
        .contains(manual.substring(start, manual.indexOf("}\n```", start)));
  }
}
