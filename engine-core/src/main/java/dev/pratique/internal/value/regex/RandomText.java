package dev.pratique.internal.value.regex;

import com.google.common.base.CharMatcher;
import com.google.re2j.Pattern;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Makes a random text that a regular expression matches. */
public final class RandomText {
  // Kyverno's bound on `*`, `+` and `{n,}`.
  private static final int MOST_REPEATS = 4096;
  private static final int MOST_CHARACTERS_TRIED = 0x3000;

  private interface Part {
    void appendTo(StringBuilder out);
  }

  private final String regex;
  private final RandomGenerator random;
  private final Budget budget;
  private int position;

  private RandomText(String regex, RandomGenerator random, Budget budget) {
    this.regex = regex;
    this.random = random;
    this.budget = budget;
  }

  /** Throws {@link EvaluationException} if the pattern is empty or invalid. */
  public static String generate(String regex, RandomGenerator random, Budget budget) {
    if (regex.isEmpty()) {
      throw new EvaluationException("no pattern provided");
    }
    budget.spend(Regexes.compilingCost(regex));
    // What follows may then take the syntax for granted.
    budget.spend(Regexes.compile(regex).programSize());
    StringBuilder out = new StringBuilder();
    new RandomText(regex, random, budget).alternatives().appendTo(out);
    return out.toString();
  }

  private Part alternatives() {
    List<List<Part>> choices = new ArrayList<>();
    do {
      List<Part> sequence = new ArrayList<>();
      while (position < regex.length() && "|)".indexOf(regex.charAt(position)) < 0) {
        sequence.add(repeated(atom()));
      }
      choices.add(sequence);
    } while (accept('|'));
    return out -> choices.get(random.nextInt(choices.size())).forEach(part -> part.appendTo(out));
  }

  private Part atom() {
    if (accept('(')) {
      if (accept('?')) {
        // Skips a group's name or flags.
        position = CharMatcher.anyOf(":>)").indexIn(regex, position);
        position += regex.charAt(position) == ')' ? 0 : 1;
      }
      Part group = alternatives();
      accept(')');
      return group;
    }
    String atom = regex.substring(position, Regexes.endOfAtom(regex, position));
    position += atom.length();
    if (Set.of("^", "$", "\\A", "\\z", "\\b", "\\B").contains(atom)) {
      return literal("");
    }
    if (atom.startsWith("\\Q")) {
      return literal(atom.substring(2).replace("\\E", ""));
    }
    return "[\\.".indexOf(atom.charAt(0)) < 0 ? literal(atom) : oneOf(Regexes.compile(atom));
  }

  private Part literal(String text) {
    return out -> {
      budget.grow(text.length());
      out.append(text);
    };
  }

  /** Prefers printable ASCII, since the result usually goes into a name or a Secret. */
  private Part oneOf(Pattern characterClass) {
    List<Part> members = members(characterClass, ' ', '~');
    List<Part> choices =
        members.isEmpty() ? members(characterClass, 1, MOST_CHARACTERS_TRIED) : members;
    if (choices.isEmpty()) {
      throw new EvaluationException("no character can be chosen for `" + characterClass + "`");
    }
    return out -> choices.get(random.nextInt(choices.size())).appendTo(out);
  }

  private List<Part> members(Pattern characterClass, int first, int last) {
    budget.spend(last - first);
    List<Part> members = new ArrayList<>();
    for (int c = first; c <= last; c++) {
      if (characterClass.matches(Character.toString(c))) {
        members.add(literal(Character.toString(c)));
      }
    }
    return members;
  }

  private Part repeated(Part part) {
    String operator =
        position < regex.length()
            ? regex.substring(position, Regexes.endOfAtom(regex, position))
            : "";
    String bounds =
        switch (operator) {
          case "*" -> "0,";
          case "+" -> "1,";
          case "?" -> "0,1";
          default ->
              operator.startsWith("{") && operator.length() > 1
                  ? operator.substring(1, operator.length() - 1)
                  : "";
        };
    if (bounds.isEmpty()) {
      return part;
    }
    position += operator.length();
    accept('?');
    int comma = bounds.indexOf(',');
    int least = Integer.parseInt(comma < 0 ? bounds : bounds.substring(0, comma));
    int most = bounds.endsWith(",") ? MOST_REPEATS : Integer.parseInt(bounds.substring(comma + 1));
    return out -> {
      int count = least + random.nextInt(Math.max(0, most - least) + 1);
      budget.spend(count);
      for (int i = 0; i < count; i++) {
        part.appendTo(out);
      }
    };
  }

  private boolean accept(char expected) {
    boolean found = position < regex.length() && regex.charAt(position) == expected;
    position += found ? 1 : 0;
    return found;
  }
}
