package dev.pratique.testkit;

import static dev.pratique.testing.Samples.TEAM;
import static dev.pratique.testing.Samples.pod;
import static dev.pratique.testing.Samples.policy;
import static dev.pratique.testing.Samples.resource;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

class SuiteTestsTest {
  @Test
  void makesAJunitTestOfEachExpectation(@TempDir Path folder) throws Throwable {
    Files.writeString(folder.resolve("policy.yaml"), policy("p", "Pod", TEAM));
    Files.writeString(
        folder.resolve("resources.yaml"),
        pod("good", "team: a") + pod("bad", "") + resource("Service", "name: svc", "spec: {}"));
    Files.writeString(
        folder.resolve("kyverno-test.yaml"),
        """
        policies: [policy.yaml]
        resources: [resources.yaml]
        results: [{policy: p, rule: r, resources: [good, bad, svc], result: pass}]
        """);
    List<DynamicTest> tests =
        SuiteTests.of(PolicySuites.in(folder).withLeniency())
            .flatMap(file -> ((DynamicContainer) file).getChildren())
            .map(DynamicTest.class::cast)
            .toList();
    assertThat(tests)
        .extracting(DynamicTest::getDisplayName)
        .containsExactly(
            "p/r on Pod shop/good: pass", "p/r on Pod shop/bad: pass", "p/r on Service svc: pass");
    assertThat(tests.get(0).getTestSourceUri().orElseThrow().toString())
        .endsWith("kyverno-test.yaml?line=3");
    tests.get(0).getExecutable().execute();
    assertThatThrownBy(tests.get(1).getExecutable()::execute)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("Want pass, got fail");
    assertThatThrownBy(tests.get(2).getExecutable()::execute)
        .isInstanceOf(TestAbortedException.class);
  }
}
