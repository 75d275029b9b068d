package dev.pratique.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the README and the manual to the code. */
class ManualTest {
  private static final Path ROOT = Path.of("../..");
  private static final Pattern JAVA_BLOCK = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);
  private static final Pattern LINK = Pattern.compile("]\\(([^):#]+)(#[^)]*)?\\)");

  private static List<Path> files(Path folder, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }

  private static List<Path> pages() throws IOException {
    return Stream.concat(
            Stream.of(ROOT.resolve("README.md")), files(ROOT.resolve("docs"), ".md").stream())
        .toList();
  }

  private static List<String> found(Pattern pattern, Path page) throws IOException {
    return pattern.matcher(Files.readString(page)).results().map(match -> match.group(1)).toList();
  }

  private static String withoutLayout(String code) {
    return code.replaceAll("(?m)(^|\\s)//.*", "").replaceAll("\\s", "");
  }

  @Test
  void everyJavaBlockIsQuotedFromCodeThatTheBuildCompiles() throws IOException {
    StringBuilder sources = new StringBuilder();
    for (Path source : files(ROOT, ".java")) {
      sources.append(withoutLayout(Files.readString(source)));
    }
    List<String> blocks = new ArrayList<>();
    for (Path page : pages()) {
      blocks.addAll(found(JAVA_BLOCK, page));
    }

    assertThat(blocks)
        .isNotEmpty()
        // A class may be closed after its first members.
        .filteredOn(block -> sources.indexOf(withoutLayout(block).replaceFirst("}$", "")) < 0)
        .isEmpty();
  }

  @Test
  void everyLinkLeadsToAFileAndTheReadmeListsEveryPage() throws IOException {
    for (Path page : pages()) {
      assertThat(found(LINK, page))
          .as(page.toString())
          .allSatisfy(link -> assertThat(page.resolveSibling(link)).exists());
    }
    assertThat(found(LINK, ROOT.resolve("README.md")))
        .containsAll(
            files(ROOT.resolve("docs"), ".md").stream()
                .map(page -> ROOT.relativize(page).toString().replace(File.separatorChar, '/'))
                .toList());
  }
}
