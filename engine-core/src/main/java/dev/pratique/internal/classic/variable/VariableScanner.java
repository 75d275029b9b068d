package dev.pratique.internal.classic.variable;

import com.google.common.base.Splitter;
import dev.pratique.Limits;
import dev.pratique.internal.classic.jmespath.Expression;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a text into its variables and the pieces between them. Each pass replaces the innermost
 * variables by holes, so they are found in the order in which they get their values.
 */
final class VariableScanner {
  private static final char HOLE = Expression.HOLE;

  private VariableScanner() {}

  static QuerySyntax scan(String source, Limits limits) {
    QuerySyntax found = QuerySyntax.of(source);
    if (!source.contains("{{")) {
      return found;
    }
    if (source.indexOf(HOLE) >= 0) {
      throw new EvaluationException("a text with variables cannot hold the character U+FFFF");
    }
    for (int depth = 0; depth <= limits.depth(); depth++) {
      QuerySyntax next = withInnermostVariables(found);
      if (next == null) {
        return found;
      }
      found = next;
    }
    throw new AbortException(
        "variables nest deeper than " + limits.depth() + " levels (limit: depth)");
  }

  /** Returns null if there is no variable left to find. */
  private static @Nullable QuerySyntax withInnermostVariables(QuerySyntax before) {
    String text = before.withHoles();
    Iterator<TemplateSyntax.Variable> known = before.variables().iterator();
    List<TemplateSyntax.Variable> found = new ArrayList<>();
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
      } else {
        found.add(variable(text.substring(at + 2, end - 2).strip(), known));
        rest.append(HOLE);
        changed = true;
        at = end;
      }
    }
    return changed ? new QuerySyntax(split(rest.toString()), List.copyOf(found)) : null;
  }

  private static TemplateSyntax.Variable variable(
      String inside, Iterator<TemplateSyntax.Variable> known) {
    boolean isShallow = inside.startsWith("-");
    List<String> pieces = split(isShallow ? inside.substring(1).stripLeading() : inside);
    List<TemplateSyntax.Variable> nested = new ArrayList<>();
    while (nested.size() < pieces.size() - 1) {
      nested.add(known.next());
    }
    return new TemplateSyntax.Variable(new QuerySyntax(pieces, List.copyOf(nested)), isShallow);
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
}
