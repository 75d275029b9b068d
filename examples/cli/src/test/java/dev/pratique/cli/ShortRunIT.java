package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What shortens a run of the packaged jar fails in silence, so it is checked here. */
class ShortRunIT {
  private static final String JAR = "target/pratique.jar";

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  @Test
  void theJarListsTheClassesToPreload() throws Exception {
    try (JarFile jar = new JarFile(JAR)) {
      byte[] list = jar.getInputStream(jar.getEntry("dev/pratique/cli/classes.txt")).readAllBytes();

      assertThat(new String(list, UTF_8).lines())
          .contains("picocli.CommandLine", "dev.pratique.offline.check.ResourceCheck");
    }
  }

  @Test
  @Timeout(value = 2, unit = TimeUnit.MINUTES)
  void theOptimizingCompilerIsSwitchedOffOnTwoCores() throws Exception {
    // It waits for its input. With an attach listener from the start, jcmd sends it no signal.
    Process run =
        new ProcessBuilder(
                tool("java"),
                "-XX:ActiveProcessorCount=2",
                "-XX:TieredStopAtLevel=4",
                "-XX:+StartAttachListener",
                "-jar",
                JAR,
                "jp",
                "query",
                "a")
            .start();
    try {
      String directives;
      do {
        Thread.sleep(500);
        assertThat(run.isAlive()).isTrue();
        Process jcmd =
            new ProcessBuilder(tool("jcmd"), String.valueOf(run.pid()), "Compiler.directives_print")
                .start();
        directives = new String(jcmd.getInputStream().readAllBytes(), UTF_8);
      } while (!directives.contains("Exclude:true"));
    } finally {
      run.destroyForcibly();
    }
  }
}
