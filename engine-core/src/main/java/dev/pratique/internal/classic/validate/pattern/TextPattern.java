package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.pratique.internal.classic.validate.pattern.Comparison.Operator;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoNumbers;
import org.jspecify.annotations.Nullable;

/**
 * A text in a pattern, such as {@code >=1Gi & <4Gi | 0} or {@code !*:latest}: alternatives, each of
 * which is a list of terms that must all hold. Immutable.
 */
public final class TextPattern {
  /** One operand with its operator, or a range. */
  interface Term {
    /** Tests a text, a number, a boolean or null. */
    boolean accepts(JsonNode value, @Nullable Budget budget);
  }

  private record Range(Term low, Term high, boolean inside) implements Term {
    @Override
    public boolean accepts(JsonNode value, @Nullable Budget budget) {
      return inside
          ? low.accepts(value, budget) && high.accepts(value, budget)
          : low.accepts(value, budget) || high.accepts(value, budget);
    }
  }

  /** The terms of a longer text are read one at a time, since each takes a hundred bytes. */
  private static final int LONGEST_COMPILED = 1 << 16;

  private final String source;
  private final Term[][] alternatives;
  private final boolean acceptsTrue;
  private final boolean acceptsFalse;

  private TextPattern(String source, Term[][] alternatives) {
    this.source = source;
    this.alternatives = alternatives;
    this.acceptsTrue = anyHolds(alternatives, BooleanNode.TRUE, null);
    this.acceptsFalse = anyHolds(alternatives, BooleanNode.FALSE, null);
  }

  public static TextPattern of(String source) {
    if (source.length() > LONGEST_COMPILED) {
      return new TextPattern(source, new Term[0][]);
    }
    String[] choices = source.split("\\|", -1);
    Term[][] alternatives = new Term[choices.length][];
    for (int i = 0; i < choices.length; i++) {
      String[] terms = choices[i].split("&", -1);
      alternatives[i] = new Term[terms.length];
      for (int j = 0; j < terms.length; j++) {
        alternatives[i][j] = term(terms[j].strip());
      }
    }
    return new TextPattern(source, alternatives);
  }

  /** Returns whether a text is a range such as {@code 1-10} or {@code 128Mi-1Gi}. */
  public static boolean isRange(String text) {
    return rangeSeparator(text, "-") > 0;
  }

  private static Term term(String text) {
    int dash = rangeSeparator(text, "-");
    if (dash > 0) {
      return new Range(
          new Comparison(Operator.AT_LEAST, text.substring(0, dash)),
          new Comparison(Operator.AT_MOST, text.substring(dash + 1)),
          true);
    }
    int bang = rangeSeparator(text, "!-");
    if (bang > 0) {
      return new Range(
          new Comparison(Operator.LESS, text.substring(0, bang)),
          new Comparison(Operator.MORE, text.substring(bang + 2)),
          false);
    }
    return Comparison.parse(text);
  }

  /** Returns where the separator stands between two endpoints, or -1 for any other text. */
  private static int rangeSeparator(String text, String separator) {
    int at = endOfEndpoint(text, 0);
    return text.startsWith(separator, at)
            && endOfEndpoint(text, at + separator.length()) == text.length()
        ? at
        : -1;
  }

  /** Returns the end of a signed decimal number with a unit, or -1 if none starts here. */
  private static int endOfEndpoint(String text, int start) {
    int digits = text.startsWith("-", start) || text.startsWith("+", start) ? start + 1 : start;
    int end = GoNumbers.endOfDigits(text, digits);
    if (end == digits) {
      return -1;
    }
    if (text.startsWith(".", end) && GoNumbers.endOfDigits(text, end + 1) > end + 1) {
      end = GoNumbers.endOfDigits(text, end + 1);
    }
    while (end < text.length() && text.charAt(end) < 128 && Character.isLetter(text.charAt(end))) {
      end++;
    }
    return end;
  }

  public boolean matches(JsonNode value, Budget budget) {
    if (source.length() > LONGEST_COMPILED) {
      return !value.isContainerNode() && matchesTermByTerm(value, budget);
    }
    if (value instanceof BooleanNode flag) {
      return flag.booleanValue() ? acceptsTrue : acceptsFalse;
    }
    if (value instanceof TextNode text) {
      return source.equals(text.textValue()) || anyHolds(alternatives, text, budget);
    }
    return !value.isContainerNode() && anyHolds(alternatives, value, budget);
  }

  private boolean matchesTermByTerm(JsonNode value, Budget budget) {
    budget.spend(source.length());
    return source.equals(value.textValue())
        || Iterables.any(
            Splitter.on('|').split(source),
            choice ->
                Iterables.all(
                    Splitter.on('&').split(choice),
                    text -> term(text.strip()).accepts(value, budget)));
  }

  private static boolean anyHolds(Term[][] alternatives, JsonNode value, @Nullable Budget budget) {
    for (Term[] terms : alternatives) {
      if (budget != null) {
        budget.spend(terms.length);
      }
      int held = 0;
      while (held < terms.length && terms[held].accepts(value, budget)) {
        held++;
      }
      if (held == terms.length) {
        return true;
      }
    }
    return false;
  }
}
