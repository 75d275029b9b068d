package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pratique.Diagnostic;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the README and the manual to the code. */
class ManualTest {
  private static final Path ROOT = Path.of("../..");
  private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
  private static final Pattern YAML_BLOCK = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL);
  private static final Pattern IMPORT = Pattern.compile("(?m)^import (?:static )?([\\w.*]+);$");
  private static final Pattern LINK = Pattern.compile("]\\(([^):\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
  private static final Pattern POLICY =
      Pattern.compile("(?m)^apiVersion: (policies\\.)?kyverno\\.io/");

  private static String sources;

  private static List<Path> files(Path folder, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }

  static List<Path> pages() throws IOException {
    return Stream.concat(
            Stream.of(ROOT.resolve("README.md"), ROOT.resolve("CHANGELOG.md")),
            files(ROOT.resolve("docs"), ".md").stream())
        .toList();
  }

  private static List<String> found(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static List<String> found(Pattern pattern, Path page) throws IOException {
    return found(pattern, Files.readString(page).replace("\r\n", "\n"));
  }

  private static String withoutLayout(String code) {
    return code.replaceAll("(?m)(^|\\s)//.*", "").replaceAll("\\s", "");
  }

  @BeforeAll
  static void readSources() throws IOException {
    StringBuilder all = new StringBuilder();
    for (Path source : files(ROOT, ".java")) {
      all.append(withoutLayout(Files.readString(source)));
      // A class of ours can be imported even if no source does so.
      String name =
          source
              .toString()
              .replace(File.separatorChar, '.')
              .replaceAll(".*\\.main\\.java\\.|\\.java$", "");
      all.append("import" + name + ";import" + name.replaceFirst("[\\w-]+$", "*;"));
    }
    sources = all.toString();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void javaIsQuotedFromCodeThatTheBuildCompiles(Path page) throws IOException {
    if (page.endsWith("tutorial.md")) {
      return; // TutorialTest runs its program.
    }
    List<String> quotes = new ArrayList<>();
    for (String block : found(JAVA_BLOCK, page)) {
      IMPORT.matcher(block).results().forEach(line -> quotes.add(line.group()));
      // A class may be closed after its first members.
      quotes.add(IMPORT.matcher(block).replaceAll("").replaceFirst("}\\s*$", ""));
    }

    assertThat(quotes).filteredOn(quote -> !sources.contains(withoutLayout(quote))).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void policiesCompile(Path page) throws IOException {
    for (String block : found(YAML_BLOCK, page)) {
      if (POLICY.matcher(block).find()) {
        assertThat(PolicyEngine.create().compile(Manifests.text(block)).diagnostics())
            .as(block)
            .noneMatch(Diagnostic::isError);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadToFilesAndHeadings(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (String link : found(LINK, page)) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      if (!Files.exists(target) || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
        broken.add(link);
      }
    }

    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) throws IOException {
    return found(HEADING, page).stream()
        .map(title -> title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(found(LINK, ROOT.resolve("README.md")))
        .containsAll(
            files(ROOT.resolve("docs"), ".md").stream()
                .map(page -> ROOT.relativize(page).toString().replace(File.separatorChar, '/'))
                .toList());
  }

  @Test
  void theReadmeShowsTheQuickstartsPolicy() throws IOException {
    Manifests shown = Manifests.text(found(YAML_BLOCK, ROOT.resolve("README.md")).get(0));
    Manifests run = Manifests.of(ROOT.resolve("examples/quickstart/policies/memory.yaml"));

    assertThat(shown.read().get(0).tree()).isEqualTo(run.read().get(0).tree());
  }
}
