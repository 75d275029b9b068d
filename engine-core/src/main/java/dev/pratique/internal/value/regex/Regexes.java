package dev.pratique.internal.value.regex;

import com.google.common.base.Splitter;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoNumbers;
import java.util.ArrayDeque;
import java.util.Deque;

/** Compiles regular expressions within the bounds that Go has and RE2/J lacks. */
public final class Regexes {
  private static final int MOST_REPEATS = 1_000;
  private static final int DEEPEST = 200;
  private static final int LARGEST = 200_000;

  private Regexes() {}

  /** Throws {@link EvaluationException} with the words of Go if the pattern is invalid. */
  public static Pattern compile(String regex) {
    checkSize(regex);
    try {
      return Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      throw error(e.getDescription(), e.getPattern());
    }
  }

  /**
   * Returns the steps to charge before compiling. RE2/J copies a literal for each character of it.
   */
  public static long compilingCost(String regex) {
    return 4L * regex.length() + (long) regex.length() * regex.length() / 10_000;
  }

  /** A group: the largest product of nested counts in it, and its size with them written out. */
  private static final class Group {
    private long repeats = 1;
    private long size;
  }

  private static void checkSize(String regex) {
    Deque<Group> open = new ArrayDeque<>();
    Group group = new Group();
    long lastRepeats = 1;
    long lastSize = 1;
    for (int at = 0; at < regex.length(); ) {
      char c = regex.charAt(at);
      int end = endOfAtom(regex, at);
      if (c == '(') {
        open.push(group);
        group = new Group();
      } else if (c == '{' && end > at + 1) {
        long count = count(regex.substring(at + 1, end - 1));
        lastRepeats *= count;
        lastSize *= count;
        if (lastRepeats > MOST_REPEATS) {
          throw error("invalid repeat count", regex.substring(at, end));
        }
      } else {
        boolean closes = c == ')';
        if (closes && open.isEmpty()) {
          throw error("unexpected )", regex);
        }
        lastRepeats = closes ? group.repeats : 1;
        lastSize = closes ? group.size : 1;
        group = closes ? open.pop() : group;
      }
      if (c != '(') {
        group.repeats = Math.max(group.repeats, lastRepeats);
        group.size += lastSize;
      }
      if (open.size() > DEEPEST || group.size > LARGEST || at > LARGEST) {
        throw error(
            open.size() > DEEPEST ? "expression nests too deeply" : "expression too large",
            regex.substring(0, 40) + "...");
      }
      at = end;
    }
  }

  /** Returns the end of the escape, class, count or character that starts at an index. */
  static int endOfAtom(String regex, int start) {
    int at = regex.offsetByCodePoints(start, 1);
    switch (regex.charAt(start)) {
      case '\\' -> {
        if (regex.startsWith("Q", at)) {
          return after(regex, "\\E", at);
        }
        if (at < regex.length() && "pPx".indexOf(regex.charAt(at)) >= 0) {
          return regex.startsWith("{", at + 1)
              ? after(regex, "}", at)
              : Math.min(regex.length(), at + (regex.charAt(at) == 'x' ? 3 : 2));
        }
        return Math.min(regex.length(), at + 1);
      }
      case '[' -> {
        at += regex.startsWith("^", at) ? 1 : 0;
        for (int first = at; at < regex.length() && (at == first || regex.charAt(at) != ']'); ) {
          int named =
              regex.startsWith("[:", at)
                  ? regex.substring(at, Math.min(regex.length(), at + 12)).indexOf(":]", 2)
                  : -1;
          at += named >= 0 ? named + 2 : regex.charAt(at) == '\\' ? 2 : 1;
        }
        return Math.min(regex.length(), at + 1);
      }
      case '{' -> {
        int least = GoNumbers.endOfDigits(regex, at);
        int most = regex.startsWith(",", least) ? GoNumbers.endOfDigits(regex, least + 1) : least;
        return least > at && regex.startsWith("}", most) ? most + 1 : at;
      }
      default -> {
        return at;
      }
    }
  }

  private static int after(String regex, String closer, int from) {
    int at = regex.indexOf(closer, from);
    return at < 0 ? regex.length() : at + closer.length();
  }

  private static long count(String bounds) {
    long largest = 1;
    for (String bound : Splitter.on(',').omitEmptyStrings().split(bounds)) {
      largest = Math.max(largest, bound.length() > 6 ? MOST_REPEATS + 1 : Long.parseLong(bound));
    }
    return largest;
  }

  private static EvaluationException error(String problem, String part) {
    return new EvaluationException("error parsing regexp: " + problem + ": `" + part + "`");
  }
}
