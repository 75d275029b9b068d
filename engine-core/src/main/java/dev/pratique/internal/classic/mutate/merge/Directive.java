package dev.pratique.internal.classic.mutate.merge;

import dev.pratique.internal.value.budget.EvaluationException;

/** The value of a {@code $patch} key. */
enum Directive {
  MERGE,
  REPLACE,
  DELETE;

  static final String KEY = "$patch";

  static Directive parse(String text) {
    return switch (text) {
      case "merge" -> MERGE;
      case "replace" -> REPLACE;
      case "delete" -> DELETE;
      default -> throw new EvaluationException("unknown patch strategy '" + text + "'");
    };
  }
}
