package dev.pratique.internal.evaluation.verdict;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.pratique.internal.extension.StagedResult;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The warnings of an admitted request. */
public final class Warnings {
  private Warnings() {}

  static List<String> of(List<StagedResult> results) {
    Set<String> warnings = new LinkedHashSet<>();
    for (StagedResult result : results) {
      if (result.concernsRequest()) {
        result.semantics().warning(result).map(Warnings::oneLine).ifPresent(warnings::add);
      }
    }
    return List.copyOf(warnings);
  }

  /** The API server drops a warning that holds a line break or any other control character. */
  public static String oneLine(String text) {
    return String.join(
        " ",
        Splitter.on(CharMatcher.javaIsoControl()).trimResults().omitEmptyStrings().split(text));
  }
}
