package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.testing.Corpus;
import dev.pratique.testing.KnownDifferences;
import dev.pratique.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs every suite of the corpus, and every case that is a {@code check} script, through the
 * command line. {@code -Donly=REGEX} picks cases by id.
 */
class CorpusTest {
  private static final List<String> GROUPS =
      List.of("kyverno-1.19/cli", "field-reports", "field-reports-2", "suites");

  @TempDir Path folder;

  private static List<Path> casesWith(String fileName) throws IOException {
    Pattern only = Pattern.compile(System.getProperty("only", ""));
    List<Path> cases = new ArrayList<>();
    for (String group : GROUPS) {
      try (Stream<Path> files = Files.walk(Corpus.path(group))) {
        files
            .filter(file -> file.endsWith(fileName) && only.matcher(id(file)).find())
            .sorted()
            .forEach(cases::add);
      }
    }
    return cases;
  }

  private static String id(Path file) {
    return Corpus.path("").relativize(file.getParent()).toString().replace('\\', '/');
  }

  @TestFactory
  Stream<DynamicTest> suitesPass() throws IOException {
    return casesWith("kyverno-test.yaml").stream()
        .map(
            suite ->
                KnownDifferences.test(
                    id(suite),
                    () -> {
                      Run run = Run.of("test", suite, "--fail-only");
                      assertThat(run.exitCode())
                          .withFailMessage("%s%s", run.out(), run.err())
                          .isZero();
                    }));
  }

  @TestFactory
  Stream<DynamicTest> scriptsSucceed() throws IOException {
    return casesWith("check").stream()
        .map(script -> DynamicTest.dynamicTest(id(script), () -> runScript(script)));
  }

  private void runScript(Path script) throws Exception {
    // The scripts split $CLI at spaces, which a class path may have.
    Path launcher =
        Files.writeString(
            folder.resolve("pratique"),
            "exec \"$JAVA\" -XX:TieredStopAtLevel=1 \"$MAIN\" \"$@\"\n");
    ProcessBuilder shell =
        new ProcessBuilder(Programs.find("sh").toString(), "-x", script.toString())
            .redirectErrorStream(true);
    shell
        .environment()
        .putAll(
            Map.of(
                "CLI", "sh " + launcher,
                "JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "MAIN", Main.class.getName(),
                "CLASSPATH", System.getProperty("java.class.path")));
    Process process = shell.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).withFailMessage("%s", output).isZero();
  }
}
