package dev.pratique.convert.internal.cel;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The logical operators, with the simplifications that keep a generated test readable. */
public final class Logic {
  private static final Map<String, String> OPPOSITES =
      Map.of("==", "!=", "!=", "==", "<", ">=", ">=", "<", ">", "<=", "<=", ">");

  private Logic() {}

  public static Cel and(List<Cel> operands) {
    return series(Cel.Form.AND, operands, Cel.TRUE);
  }

  public static Cel or(List<Cel> operands) {
    return series(Cel.Form.OR, operands, Cel.FALSE);
  }

  /** Returns the operands of a conjunction, or else the expression alone. */
  public static List<Cel> conjuncts(Cel test) {
    return test.equals(Cel.TRUE) ? List.of() : operands(Cel.Form.AND, test);
  }

  private static List<Cel> operands(Cel.Form form, Cel test) {
    return test.form() == form ? test.parts() : List.of(test);
  }

  private static Cel series(Cel.Form form, List<Cel> operands, Cel neutral) {
    Set<Cel> kept = new LinkedHashSet<>();
    operands.forEach(operand -> kept.addAll(operands(form, operand)));
    kept.remove(neutral);
    Cel decisive = not(neutral);
    if (kept.contains(decisive)
        || kept.stream().anyMatch(each -> isSimple(each) && kept.contains(not(each)))) {
      return decisive;
    }
    // `a && (!a || b)` is `a && b`, and `a && (a || b)` is `a`.
    Cel.Form dual = form == Cel.Form.AND ? Cel.Form.OR : Cel.Form.AND;
    List<Cel> shortened = new ArrayList<>();
    for (Cel each : kept) {
      if (each.form() != dual) {
        shortened.add(each);
      } else if (each.parts().stream().noneMatch(kept::contains)) {
        List<Cel> open =
            each.parts().stream()
                .filter(part -> !isSimple(part) || !kept.contains(not(part)))
                .toList();
        shortened.add(open.equals(each.parts()) ? each : series(dual, open, decisive));
      }
    }
    if (!shortened.equals(List.copyOf(kept))) {
      return series(form, shortened, neutral);
    }
    if (shortened.size() < 2) {
      return shortened.isEmpty() ? neutral : shortened.get(0);
    }
    return Cel.node(form, form == Cel.Form.AND ? "&&" : "||", shortened);
  }

  /** Turns {@code x == 'a' || x == 'b'} into {@code x in ['a', 'b']}, and likewise its opposite. */
  public static Cel listed(Cel test) {
    if (test.form() != Cel.Form.OR) {
      return test.form() == Cel.Form.AND ? not(listed(not(test))) : test;
    }
    Map<Cel, List<Cel>> choices = new LinkedHashMap<>();
    List<Cel> others = new ArrayList<>();
    for (Cel part : test.parts()) {
      if (part.form() == Cel.Form.BINARY
          && part.text().equals("==")
          && part.parts().get(1).isText()) {
        choices
            .computeIfAbsent(part.parts().get(0), unseen -> new ArrayList<>())
            .add(part.parts().get(1));
      } else {
        others.add(part);
      }
    }
    return or(choices.entrySet().stream()
            .map(each -> each.getKey().in(Cel.list(each.getValue())))
            .toList())
        .or(or(others));
  }

  private static boolean isSimple(Cel test) {
    return !test.mayFail()
        && switch (test.form()) {
          case AND, OR, CONDITIONAL, MACRO -> false;
          default -> true;
        };
  }

  static Cel not(Cel test) {
    JsonNode constant = test.constant();
    if (constant != null && constant.isBoolean()) {
      return Cel.of(!constant.booleanValue());
    }
    Cel opposite = opposite(test, test.parts());
    return test.mayFail() ? opposite.failing() : opposite;
  }

  private static Cel opposite(Cel test, List<Cel> parts) {
    String operator = OPPOSITES.get(test.text());
    if (test.form() == Cel.Form.BINARY && operator != null) {
      return parts.get(0).binary(operator, parts.get(1));
    }
    if (test.form() == Cel.Form.MACRO && Set.of("all", "exists").contains(test.text())) {
      List<Cel> negated = new ArrayList<>(parts);
      negated.add(not(negated.remove(negated.size() - 1)));
      return Cel.node(Cel.Form.MACRO, test.text().equals("all") ? "exists" : "all", negated);
    }
    return switch (test.form()) {
      case NOT -> parts.get(0);
      case AND -> Cel.node(Cel.Form.OR, "||", negated(parts, Cel.Form.OR));
      case OR -> Cel.node(Cel.Form.AND, "&&", negated(parts, Cel.Form.AND));
      case CONDITIONAL -> strictly(parts.get(0), not(parts.get(1)), not(parts.get(2)));
      default -> Cel.node(Cel.Form.NOT, "!", List.of(test));
    };
  }

  private static List<Cel> negated(List<Cel> tests, Cel.Form series) {
    return tests.stream().flatMap(test -> operands(series, not(test)).stream()).toList();
  }

  static Cel choose(Cel test, Cel then, Cel otherwise) {
    if (test.constant() != null) {
      return test.equals(Cel.TRUE) ? then : otherwise;
    }
    if (test.mayFail()) {
      return strictly(test, then, otherwise);
    }
    if (then.equals(otherwise)) {
      return then;
    }
    if (isBoolean(then)) {
      return then.equals(Cel.TRUE) ? test.or(otherwise) : test.not().and(otherwise);
    }
    if (isBoolean(otherwise)) {
      return otherwise.equals(Cel.TRUE) ? test.not().or(then) : test.and(then);
    }
    return strictly(test, then, otherwise);
  }

  /** Returns a conditional of values that need not be booleans. */
  public static Cel select(Cel test, Cel then, Cel otherwise) {
    return test.constant() != null
        ? choose(test, then, otherwise)
        : strictly(test, then, otherwise);
  }

  private static boolean isBoolean(Cel value) {
    return value.equals(Cel.TRUE) || value.equals(Cel.FALSE);
  }

  /** Unlike {@code &&} and {@code ||}, a conditional never hides an error in its test. */
  static Cel strictly(Cel test, Cel then, Cel otherwise) {
    if (isBoolean(then) && otherwise.equals(not(then))) {
      return then.equals(Cel.TRUE) ? test : not(test);
    }
    return test.form() == Cel.Form.NOT
        ? strictly(not(test), otherwise, then)
        : Cel.node(Cel.Form.CONDITIONAL, "?", List.of(test, then, otherwise));
  }
}
