package dev.pratique.convert.internal.cel;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints an expression on one line if it fits, and else breaks it at its outermost operators. */
final class Printer {
  private static final int WIDTH = 92;
  private static final int CONDITIONAL = 0;
  private static final int RELATION = 3;
  private static final int PRIMARY = 7;

  private Printer() {}

  static String print(Cel cel) {
    return print(cel, "");
  }

  /** Takes the indentation of further lines, or null for none. */
  private static String print(Cel cel, @Nullable String indent) {
    if (indent != null) {
      String flat = print(cel, null);
      if (indent.length() + flat.length() <= WIDTH) {
        return flat;
      }
    }
    List<Cel> parts = cel.parts();
    String gap = indent == null ? " " : "\n" + indent;
    String inner = indent == null ? null : indent + "  ";
    return switch (cel.form()) {
      case ATOM, LOCAL, WRITTEN -> cel.text();
      case NOT, OPTIONAL_ELEMENT -> cel.text() + operand(parts.get(0), PRIMARY, indent);
      case AND, OR ->
          parts.stream()
              .map(part -> operand(part, RELATION, indent))
              .collect(Collectors.joining(" " + cel.text() + gap));
      case BINARY ->
          operand(parts.get(0), Math.max(rank(cel), RELATION + 1), indent)
              + " "
              + cel.text()
              + (cel.text().equals("+")
                  ? gap
                  : cel.text().equals("in")
                          && indent != null
                          && print(parts.get(1), indent).indexOf('\n') < 0
                      ? gap + "  "
                      : " ")
              + operand(parts.get(1), rank(cel) + 1, indent);
      case CONDITIONAL -> {
        String below = inner == null ? " " : "\n" + inner;
        String deeper = inner == null ? null : inner + "  ";
        boolean isChain = parts.get(2).form() == Cel.Form.CONDITIONAL;
        String test = operand(parts.get(0), 1, indent);
        yield isChain
            ? test
                + " ? "
                + operand(parts.get(1), 1, inner)
                + " :"
                + gap
                + print(parts.get(2), indent)
            : test
                + below
                + "? "
                + operand(parts.get(1), 1, deeper)
                + below
                + ": "
                + print(parts.get(2), deeper);
      }
      case FIELD -> operand(parts.get(0), PRIMARY, indent) + cel.text();
      case INDEX ->
          operand(parts.get(0), PRIMARY, indent)
              + "["
              + cel.text()
              + print(parts.get(1), inner)
              + "]";
      case METHOD, MACRO -> operand(parts.get(0), PRIMARY, indent) + "." + call(cel, 1, indent);
      case FUNCTION -> call(cel, 0, indent);
      case LIST -> {
        List<String> entries = parts.stream().map(part -> print(part, inner)).toList();
        yield enclosed(
            "[",
            inner != null && parts.stream().allMatch(Cel::isText)
                ? filled(entries, inner)
                : entries,
            "]",
            indent);
      }
      case MAP ->
          enclosed(
              cel.text() + "{",
              IntStream.range(0, parts.size() / 2)
                  .mapToObj(
                      i ->
                          print(parts.get(2 * i), null) + ": " + print(parts.get(2 * i + 1), inner))
                  .toList(),
              "}",
              indent);
    };
  }

  private static String call(Cel cel, int first, @Nullable String indent) {
    List<Cel> arguments = cel.parts().subList(first, cel.parts().size());
    StringBuilder text = new StringBuilder(cel.text()).append('(');
    boolean isShort = arguments.stream().mapToInt(each -> print(each, null).length()).sum() < 24;
    for (int i = 0; i < arguments.size(); i++) {
      Cel argument = arguments.get(i);
      boolean staysInLine =
          indent == null
              || isShort
              || (cel.form() == Cel.Form.MACRO && argument.form() == Cel.Form.LOCAL)
              || (cel.form() != Cel.Form.MACRO
                  && (arguments.size() == 1 || rank(argument) == PRIMARY));
      text.append(i == 0 ? "" : ",")
          .append(
              staysInLine
                  ? (i == 0 ? "" : " ") + print(argument, indent)
                  : "\n" + indent + "  " + print(argument, indent + "  "));
    }
    return text.append(')').toString();
  }

  /** Puts as many entries on each line as fit. */
  private static List<String> filled(List<String> entries, String indent) {
    List<String> lines = new ArrayList<>();
    for (String entry : entries) {
      int last = lines.size() - 1;
      if (last >= 0 && indent.length() + lines.get(last).length() + entry.length() + 2 < WIDTH) {
        lines.set(last, lines.get(last) + ", " + entry);
      } else {
        lines.add(entry);
      }
    }
    return lines;
  }

  private static String enclosed(
      String open, List<String> entries, String close, @Nullable String indent) {
    if (indent == null || entries.isEmpty()) {
      return open + String.join(", ", entries) + close;
    }
    String line = "\n" + indent + "  ";
    return open + line + String.join("," + line, entries) + "\n" + indent + close;
  }

  private static String operand(Cel cel, int leastRank, @Nullable String indent) {
    if (cel.form() == Cel.Form.WRITTEN && cel.text().contains("//")) {
      // A comment would take the closing parenthesis with it.
      return "(" + cel.text() + "\n)";
    }
    return rank(cel) >= leastRank
        ? print(cel, indent)
        : "(" + print(cel, indent == null ? null : indent + "  ") + ")";
  }

  private static int rank(Cel cel) {
    return switch (cel.form()) {
      case CONDITIONAL, WRITTEN -> CONDITIONAL;
      case OR -> 1;
      case AND -> 2;
      case BINARY -> "+-".contains(cel.text()) ? 4 : "*/%".contains(cel.text()) ? 5 : RELATION;
      case NOT -> 6;
      default -> PRIMARY;
    };
  }
}
