package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.pratique.internal.classic.model.TextPatternSyntax;
import dev.pratique.internal.classic.model.TextPatternSyntax.Sign;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.go.GoDuration;
import dev.pratique.internal.value.quantity.Quantity;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.Arrays;
import java.util.List;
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

    /**
     * Returns whether a value is beyond this term's bound, and an earlier one was at least as far.
     */
    boolean isNoFurtherOff(JsonNode value, JsonNode earlier, Budget budget);
  }

  private record Range(Term low, Term high, boolean inside) implements Term {
    @Override
    public boolean accepts(JsonNode value, @Nullable Budget budget) {
      return inside
          ? low.accepts(value, budget) && high.accepts(value, budget)
          : low.accepts(value, budget) || high.accepts(value, budget);
    }

    @Override
    public boolean isNoFurtherOff(JsonNode value, JsonNode earlier, Budget budget) {
      return inside
          && (low.isNoFurtherOff(value, earlier, budget)
              || high.isNoFurtherOff(value, earlier, budget));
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
    List<List<TextPatternSyntax.Term>> written = TextPatternSyntax.parse(source).alternatives();
    Term[][] alternatives = new Term[written.size()][];
    for (int i = 0; i < alternatives.length; i++) {
      alternatives[i] = new Term[written.get(i).size()];
      for (int j = 0; j < alternatives[i].length; j++) {
        alternatives[i][j] = compile(written.get(i).get(j));
      }
    }
    return new TextPattern(source, alternatives);
  }

  static boolean matchesOnlyItself(String source) {
    return source.length() <= LONGEST_COMPILED
        && TextPatternSyntax.parse(source)
            .alternatives()
            .equals(List.of(List.of(new TextPatternSyntax.Compare(Sign.EQUAL, source))))
        && !Wildcard.isPattern(source)
        && GoDuration.parse(source) == null
        && Quantity.parse(source) == null;
  }

  private static Term compile(TextPatternSyntax.Term term) {
    if (term instanceof TextPatternSyntax.Range range) {
      return new Range(
          new ComparisonTerm(range.inside() ? Sign.AT_LEAST : Sign.LESS, range.low()),
          new ComparisonTerm(range.inside() ? Sign.AT_MOST : Sign.MORE, range.high()),
          range.inside());
    }
    TextPatternSyntax.Compare compare = (TextPatternSyntax.Compare) term;
    return new ComparisonTerm(compare.sign(), compare.operand());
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

  /** Returns whether a value that does not match lies between a bound and an earlier value. */
  public boolean isNoFurtherOff(JsonNode value, JsonNode earlier, Budget budget) {
    return Arrays.stream(alternatives)
        .flatMap(Arrays::stream)
        .anyMatch(term -> term.isNoFurtherOff(value, earlier, budget));
  }

  private boolean matchesTermByTerm(JsonNode value, Budget budget) {
    budget.spend(source.length());
    return source.equals(value.textValue())
        || Iterables.any(
            Splitter.on('|').split(source),
            choice ->
                Iterables.all(
                    Splitter.on('&').split(choice),
                    text -> compile(TextPatternSyntax.Term.parse(text)).accepts(value, budget)));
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
