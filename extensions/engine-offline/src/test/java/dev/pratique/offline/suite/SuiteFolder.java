package dev.pratique.offline.suite;

import static dev.pratique.testing.Samples.TEAM;
import static dev.pratique.testing.Samples.pod;
import static dev.pratique.testing.Samples.policy;
import static dev.pratique.testing.Samples.resource;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A folder with a policy and resources, into which a test writes its suite. */
abstract class SuiteFolder {
  @TempDir Path folder;

  @BeforeEach
  void writeDefaults() {
    file("policy.yaml", policy("p", "Pod", TEAM));
    file(
        "resources.yaml",
        pod("good", "team: a") + pod("bad", "") + resource("Service", "name: svc", "spec: {}"));
  }

  void file(String name, String text) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a suite whose further fields start on line 3. */
  SuiteRunner suite(String fields) {
    file("kyverno-test.yaml", "policies: [policy.yaml]\nresources: [resources.yaml]\n" + fields);
    return SuiteRunner.in(folder);
  }

  /** Returns one entry of {@code results} for rule {@code p/r}. */
  static String expect(String entry) {
    return "results: [{policy: p, rule: r, " + entry + "}]\n";
  }

  List<String> reasons(String fields) {
    return reasons(suite(fields));
  }

  static List<String> reasons(SuiteRunner suites) {
    return suites.run().results().stream().map(ExpectationResult::reason).toList();
  }

  /** Returns the whole account of the only failure. */
  String failure(String fields) {
    List<ExpectationResult> failures = suite(fields).run().failures();
    assertThat(failures).hasSize(1);
    return failures.get(0).toString();
  }
}
