package dev.pratique.cel.internal.language;

import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Makes random expressions that pass the checker and often fail at run time. It stays clear of
 * where cel-go, which we follow, and cel-java part ways: NaN, the text of doubles, repeated keys,
 * optional indexes beyond 32 bits, and presence tests on scalars.
 */
final class ExpressionGenerator {
  static final String OBJECT =
      "{'n': 3, 'zero': 0, 'd': 1.5, 's': 'ab', 'b': true, 'none': null, 'l': [1, 0, 2], 'words': ['a', 'b,c'],"
          + " 'm': {'a': 1, 'b': 0}, 'deep': {'er': {'n': 7}}}";

  /**
   * A capital letter in angle brackets stands for an int, uint, double, bool, string, list or map.
   */
  private static final Map<Character, List<String>> LEAVES =
      Map.of(
          'I',
              List.of(
                  "0",
                  "1",
                  "2",
                  "(-1)",
                  "7",
                  "9223372036854775807",
                  "object.n",
                  "object.zero",
                  "object.deep.er.n",
                  "x",
                  "x",
                  "y"),
          'U', List.of("0u", "1u", "5u", "18446744073709551615u"),
          'D', List.of("0.5", "2.0", "(-3.0)", "object.d"),
          'B',
              List.of(
                  "true",
                  "false",
                  "object.b",
                  "has(object.deep.er)",
                  "has(object.m.c)",
                  "has(object.gone.c)"),
          'S', List.of("''", "'a'", "'b'", "'a,b'", "'é'", "'12'", "object.s"),
          'L', List.of("[1].filter(z, false)", "[1, 2, 3]", "[0]", "object.l"),
          'M', List.of("{'a': 2}", "{'a': 1, 'b': 0}", "object.m"));

  private static final Map<Character, List<String>> BRANCHES =
      Map.of(
          'I',
              List.of(
                  "(<I> + <I>)",
                  "(<I> - <I>)",
                  "(<I> * <I>)",
                  "(<I> / <I>)",
                  "(<I> % <I>)",
                  "(-(<I> + 1))",
                  "size(<L>)",
                  "<S>.size()",
                  "<L>[<I>]",
                  "<M>[<S>]",
                  "<M>.b",
                  "<M>[?<S>].orValue(<I>)",
                  "<L>[?<I> % 5].orValue(<I>)",
                  "object.?deep.?gone.n.orValue(<I>)",
                  "(<B> ? <I> : <I>)",
                  "int(<S>)",
                  "int(<U>)",
                  "int(<D>)",
                  "cel.bind(y, <I>, <I> + y)",
                  "math.greatest(<I>, <I>)",
                  "<M>.?b.optMap(y, y + <I>).orValue(<I>)",
                  "dyn(object.gone)"),
          'U',
              List.of(
                  "(<U> + <U>)",
                  "(<U> - <U>)",
                  "(<U> * <U>)",
                  "(<U> / <U>)",
                  "(<U> % <U>)",
                  "uint(<I>)"),
          'D',
              List.of(
                  "(<D> + <D>)",
                  "(<D> * <D>)",
                  "(<D> - <D>)",
                  "double(<I> % 100)",
                  "math.floor(<D>)"),
          'B',
              List.of(
                  "(<B> && <B>)",
                  "(<B> || <B>)",
                  "(!(<B> || false))",
                  "(<I> < <I>)",
                  "(<I> >= <D>)",
                  "(<U> > <I>)",
                  "(<S> <= <S>)",
                  "(<I> == <I>)",
                  "(dyn(<I>) != <D>)",
                  "(<L> == <L>)",
                  "(<M> == <M>)",
                  "(dyn(<S>) == object.none)",
                  "(<I> in <L>)",
                  "(<S> in <M>)",
                  "(<S> in ['a', 'ab'])",
                  "<L>.all(x, <B>)",
                  "<L>.exists(x, <B>)",
                  "<L>.exists_one(x, <B>)",
                  "<L>.all(x, y, <B>)",
                  "<M>.exists(k, y, k == <S> && <B>)",
                  "<S>.contains(<S>)",
                  "<S>.startsWith(<S>)",
                  "<S>.matches('^[a-z]+$')",
                  "sets.contains(<L>, <L>)",
                  "(dyn(<S>) < <I>)",
                  "<M>.?b.hasValue()"),
          'S',
              List.of(
                  "(<S> + <S>)",
                  "string(<I>)",
                  "<S>.upperAscii()",
                  "<S>.substring(<I> % 4)",
                  "<S>.replace('a', <S>)",
                  "<S>.split(',')[<I>]",
                  "object.words.join(<S>)",
                  "(<B> ? <S> : <S>)"),
          'L',
              List.of(
                  "(<L> + <L>)",
                  "[<I>, <I>]",
                  "<L>.map(x, <I>)",
                  "<L>.filter(x, <B>)",
                  "<L>.map(x, <B>, <I>)",
                  "<L>.transformList(x, y, <I>)",
                  "[?<M>.?b, <I>]",
                  "<L>.distinct()"),
          'M',
              List.of(
                  "{'a': <I>, 'c': <I>}", "{?'b': <L>[?<I> % 5]}", "<M>.transformMap(k, y, <I>)"));

  private final Random random;

  ExpressionGenerator(long seed) {
    this.random = new Random(seed);
  }

  String next() {
    return "cel.bind(x, object.n, cel.bind(y, 2, "
        + of("IUDBBBSLM".charAt(random.nextInt(9)), 4)
        + "))";
  }

  private String of(char type, int depth) {
    List<String> forms =
        (depth == 0 || (depth < 4 && random.nextInt(3) == 0) ? LEAVES : BRANCHES).get(type);
    StringBuilder text = new StringBuilder(forms.get(random.nextInt(forms.size())));
    for (int at = text.length() - 3; at >= 0; at--) {
      if (text.charAt(at) == '<' && text.charAt(at + 2) == '>') {
        text.replace(at, at + 3, of(text.charAt(at + 1), depth - 1));
      }
    }
    return text.toString();
  }
}
