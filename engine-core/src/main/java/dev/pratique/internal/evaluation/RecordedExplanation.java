package dev.pratique.internal.evaluation;

import dev.pratique.Explanation;
import dev.pratique.Rule;
import java.util.List;
import java.util.Locale;

/** The steps of one evaluation. */
record RecordedExplanation(List<Explanation.Step> steps) implements Explanation {
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    Rule rule = null;
    for (Explanation.Step step : steps) {
      if (!step.rule().equals(rule)) {
        rule = step.rule();
        text.append(rule).append(" (").append(rule.position()).append(")\n");
      }
      text.append(
              String.format(
                  Locale.ROOT,
                  "  %-9s  %s",
                  step.kind().name().toLowerCase(Locale.ROOT),
                  step.text()))
          .append('\n');
    }
    return text.toString();
  }
}
