package dev.pratique.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the tutorial: saves each file that it names, and runs each command that it shows. */
class TutorialTest {
  private static final Pattern STEP =
      Pattern.compile("(?:as `([\\w.-]+)`:\n\n```\\w+|```console)\n(.*?)```", Pattern.DOTALL);
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;
  private int exitCode;

  @Test
  void everyCommandPrintsTheLinesThatThePageShows() throws Exception {
    String page = Files.readString(Path.of("../../docs/guide/tutorial.md")).replace("\r\n", "\n");
    for (MatchResult step : STEP.matcher(page).results().toList()) {
      if (step.group(1) != null) {
        Files.writeString(folder.resolve(step.group(1)), step.group(2));
        continue;
      }
      for (String exchange : step.group(2).substring(2).split("\n\\$ ", -1)) {
        List<String> lines = exchange.lines().toList();
        assertThat(run(lines.get(0)).lines().map(String::stripTrailing).toList())
            .as(lines.get(0))
            .containsSubsequence(lines.subList(1, lines.size()));
      }
    }

    assertThat(folder.resolve("Check.java")).exists();
  }

  private String run(String line) throws IOException, InterruptedException {
    if (line.equals("echo $?")) {
      return Integer.toString(exitCode);
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:TieredStopAtLevel=1");
    for (String word : line.split(" ", -1)) {
      switch (word) {
        case "java" -> {}
        case "pratique" -> command.addAll(List.of("-cp", CLASS_PATH, Main.class.getName()));
        case "\"$PRATIQUE_JAR\"" -> command.add(CLASS_PATH);
        default -> command.add(word);
      }
    }
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    exitCode = process.waitFor();
    return output;
  }
}
