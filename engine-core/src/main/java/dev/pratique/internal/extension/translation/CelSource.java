package dev.pratique.internal.extension.translation;

import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import java.util.List;
import java.util.stream.Collectors;

/** Writes pieces of CEL. */
public final class CelSource {
  private static final Escaper IN_QUOTES =
      Escapers.builder()
          .addEscape('\\', "\\\\")
          .addEscape('\'', "\\'")
          .addEscape('\n', "\\n")
          .addEscape('\r', "\\r")
          .build();

  private CelSource() {}

  /** Returns an expression in parentheses, which a comment at its end does not swallow. */
  public static String parenthesized(String expression) {
    return "(" + expression + (expression.contains("//") ? "\n)" : ")");
  }

  /** Returns a list of string literals. */
  public static String list(List<String> texts) {
    return texts.stream()
        .map(text -> "'" + IN_QUOTES.escape(text) + "'")
        .collect(Collectors.joining(", ", "[", "]"));
  }
}
