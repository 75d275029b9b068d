package dev.pratique.internal.classic.lint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.net.URL;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Reads files of cases: after a heading, each paragraph is an input and the lines that it gives.
 */
public final class CaseFiles {
  private CaseFiles() {}

  public static Stream<DynamicTest> tests(URL file, Function<String, List<String>> answer)
      throws IOException {
    return Splitter.on("\n\n")
        .splitToStream(Resources.toString(file, UTF_8))
        .skip(1)
        .map(text -> text.lines().map(String::strip).toList())
        .map(
            lines ->
                dynamicTest(
                    lines.get(0),
                    () ->
                        assertThat(answer.apply(lines.get(0)))
                            .isEqualTo(lines.subList(1, lines.size()))));
  }
}
