package dev.pratique.convert.internal.cel;

import dev.pratique.internal.value.budget.AbortException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Builds macros, and names their variables so that none hides another. Not thread-safe. */
public final class Locals {
  /** A part of a rule is translated several times over for each loop around it. */
  private static final int MOST = 4_000;

  private final Set<String> inUse = new HashSet<>();
  private int made;

  /** Returns what a function makes of a new variable, which is in use while it runs. */
  public <T> T with(String hint, Function<Cel, T> body) {
    if (++made > MOST) {
      throw new AbortException(
          "its loops are nested so deeply that the conversion would be too large");
    }
    String name = hint;
    for (int i = 2; !inUse.add(name); i++) {
      name = hint + i;
    }
    try {
      return body.apply(Cel.node(Cel.Form.LOCAL, name, List.of()));
    } finally {
      inUse.remove(name);
    }
  }

  public Cel all(Cel range, String hint, UnaryOperator<Cel> test) {
    return with(hint, each -> all(range, each, test.apply(each)));
  }

  public static Cel all(Cel range, Cel variable, Cel test) {
    if (range.equals(Cel.EMPTY_LIST) || (test.equals(Cel.TRUE) && !range.mayFail())) {
      return Cel.TRUE;
    }
    if (range.form() == Cel.Form.MACRO
        && range.text().equals("map")
        && range.parts().get(1).equals(range.parts().get(2))) {
      // A macro runs through the keys of a map by itself.
      return all(range.parts().get(0), variable, test);
    }
    // `list.all(x, x != 'a')` is `!('a' in list)`.
    if (test.form() == Cel.Form.BINARY && test.text().equals("!=")) {
      int side = test.parts().indexOf(variable);
      if (side >= 0 && !test.parts().get(1 - side).contains(variable::equals)) {
        return test.parts().get(1 - side).in(range).not();
      }
    }
    return macro(range, "all", variable, test);
  }

  public Cel exists(Cel range, String hint, UnaryOperator<Cel> test) {
    return all(range, hint, each -> test.apply(each).not()).not();
  }

  public Cel filter(Cel range, String hint, UnaryOperator<Cel> test) {
    return with(hint, each -> macro(range, "filter", each, test.apply(each)));
  }

  /**
   * Joins lists, any of which may be null. Without dyn, Kyverno would take all elements for null.
   */
  public Cel joined(List<Cel> lists, String hint) {
    return filter(Literals.flattened(lists), hint, each -> each.ne(Cel.NULL));
  }

  public static Cel macro(Cel range, String name, Cel... variablesAndBodies) {
    return Cel.node(
        Cel.Form.MACRO,
        name,
        Stream.concat(Stream.of(range), Stream.of(variablesAndBodies)).toList());
  }

  static List<Cel> variablesOf(Cel macro) {
    List<Cel> parts = macro.parts();
    boolean hasTwo =
        macro.text().startsWith("transform") || (macro.text().equals("all") && parts.size() == 4);
    return parts.subList(1, hasTwo ? 3 : 2);
  }

  /** Returns a name for the elements of a list, such as {@code port} for {@code ports}. */
  public static String elementOf(String list) {
    if (list.endsWith("ontainers")) {
      return "c";
    }
    String last = list.replaceAll(".*(?=[A-Z])", "").toLowerCase(Locale.ROOT);
    String one = last.replaceAll("ies$", "y").replaceAll("(?<=ss)es$|(?<!s)s$", "");
    if (list.equals("add") || list.equals("drop")) {
      return "capability";
    }
    boolean isTaken =
        one.matches(
            "object|request|variable|resource|image|namespace|type|string|int|list|map|http|json"
                + "|time|user|hash|url|ip|optional|exception|generator|set|math|duration|quantity");
    return one.equals(last) || !Literals.isFieldName(one)
        ? "item"
        : isTaken ? one.substring(0, 1) : one;
  }
}
