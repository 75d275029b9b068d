package dev.pratique.internal.classic.variable;

import com.google.common.base.Splitter;
import dev.pratique.Limits;
import dev.pratique.internal.classic.jmespath.Expression;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A text cut into literal pieces and the variables between them. There is one more piece than there
 * are variables, and a variable's expression is markup in turn.
 */
record Markup(List<String> pieces, List<Markup> variables) {
  private static final char HOLE = Expression.HOLE;

  /** Finds the variables from the inside out, which is the order in which they get their values. */
  static Markup parse(String source, Limits limits) {
    if (!source.contains("{{")) {
      return new Markup(List.of(source), List.of());
    }
    if (source.indexOf(HOLE) >= 0) {
      throw new EvaluationException("a text with variables cannot hold the character U+FFFF");
    }
    Markup markup = new Markup(List.of(source), List.of());
    for (int depth = 0; depth <= limits.depth(); depth++) {
      Markup next = markup.withInnermostVariables();
      if (next == null) {
        return markup;
      }
      markup = next;
    }
    throw new EvaluationException(
        "variables nest deeper than " + limits.depth() + " levels (limit: depth)");
  }

  private @Nullable Markup withInnermostVariables() {
    String text = withHoles();
    Iterator<Markup> known = variables.iterator();
    List<Markup> found = new ArrayList<>();
    StringBuilder rest = new StringBuilder();
    boolean changed = false;
    for (int at = 0; at < text.length(); ) {
      int end = endOfVariable(text, at);
      if (end < 0) {
        char c = text.charAt(at++);
        rest.append(c);
        if (c == HOLE) {
          found.add(known.next());
        }
        continue;
      }
      List<String> inner = split(text.substring(at + 2, end - 2).strip());
      List<Markup> nested = new ArrayList<>();
      while (nested.size() < inner.size() - 1) {
        nested.add(known.next());
      }
      found.add(new Markup(inner, List.copyOf(nested)));
      rest.append(HOLE);
      changed = true;
      at = end;
    }
    return changed ? new Markup(split(rest.toString()), List.copyOf(found)) : null;
  }

  /** A variable may hold single pairs of braces, but none inside another. */
  private static int endOfVariable(String text, int start) {
    if (!text.startsWith("{{", start) || (start > 0 && text.charAt(start - 1) == '\\')) {
      return -1;
    }
    boolean inBraces = false;
    for (int at = start + 2; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '{' && inBraces) {
        return -1;
      }
      if (c == '}' && !inBraces) {
        return text.startsWith("}}", at) ? at + 2 : -1;
      }
      inBraces ^= c == '{' || c == '}';
    }
    return -1;
  }

  private static List<String> split(String text) {
    return Splitter.on(HOLE).splitToList(text);
  }

  String withHoles() {
    return String.join(String.valueOf(HOLE), pieces);
  }

  /** Returns whether the text is one variable and nothing else. */
  boolean isOneVariable() {
    return variables.size() == 1 && pieces.get(0).isEmpty() && pieces.get(1).isEmpty();
  }

  Markup withPieces(UnaryOperator<String> change) {
    return new Markup(pieces.stream().map(change).toList(), variables);
  }

  /** Returns whether this expression is that of a {@code {{- }}} variable. */
  boolean isShallow() {
    return pieces.get(0).startsWith("-");
  }

  Markup withoutShallowMark() {
    if (!isShallow()) {
      return this;
    }
    List<String> changed = new ArrayList<>(pieces);
    changed.set(0, pieces.get(0).substring(1).stripLeading());
    return new Markup(List.copyOf(changed), variables);
  }

  /** Returns the text with the given values in place of the variables. */
  String with(List<String> values) {
    StringBuilder text = new StringBuilder(pieces.get(0));
    for (int i = 0; i < values.size(); i++) {
      text.append(values.get(i)).append(pieces.get(i + 1));
    }
    return text.toString();
  }

  String source() {
    return with(variables.stream().map(variable -> "{{" + variable.source() + "}}").toList());
  }
}
