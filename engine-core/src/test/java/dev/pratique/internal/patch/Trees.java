package dev.pratique.internal.patch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Limits;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.json.JsonText;

/** Short ways to write the tests of this package. */
final class Trees {
  private Trees() {}

  /** Parses JSON that is written with single quotes. */
  static JsonNode json(String text) {
    return JsonText.parse(text.replace('\'', '"'), Limits.defaults());
  }

  static Budget budget() {
    return Budget.of(Limits.defaults());
  }
}
