package dev.pratique.convert.internal.validate;

import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.cel.Variables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Rearranges tests that go through lists. */
final class Quantifiers {
  private Quantifiers() {}

  /** Joins tests with {@code &&}. Those that ask the same of several lists become one. */
  static Cel joined(List<Cel> tests, Variables variables) {
    Map<Object, List<Cel>> alike = new LinkedHashMap<>();
    for (Cel test : Logic.conjuncts(Logic.and(tests))) {
      boolean isOverContainers =
          isAll(test)
              && test.parts().get(0).toString().contains("ontainers")
              && test.parts().get(1).text().startsWith("c");
      alike
          .computeIfAbsent(
              isOverContainers ? test.parts().subList(1, 3) : test, unseen -> new ArrayList<>())
          .add(test);
    }
    return Logic.and(
        alike.values().stream()
            .map(group -> group.size() == 1 ? group.get(0) : overAll(group, variables))
            .toList());
  }

  private static Cel overAll(List<Cel> tests, Variables variables) {
    Cel lists =
        tests.stream()
            .map(test -> test.parts().get(0))
            .sorted(
                Comparator.comparing((Cel list) -> list.toString().contains("ephemeral"))
                    .thenComparing(list -> list.toString().contains("init")))
            .reduce(Cel.EMPTY_LIST, Cel::plus);
    List<Cel> parts = tests.get(0).parts();
    return Locals.all(
        variables.named(tests.size() > 2 ? "allContainers" : "containers", lists),
        parts.get(1),
        parts.get(2));
  }

  private static boolean isAll(Cel test) {
    return test.form() == Cel.Form.MACRO && test.text().equals("all") && test.parts().size() == 3;
  }

  /** Returns those of the things that a test asks for that pass a filter. */
  static Cel keeping(Cel test, Predicate<Cel> filter) {
    if (test.form() == Cel.Form.AND) {
      return Logic.and(test.parts().stream().map(part -> keeping(part, filter)).toList());
    }
    if (isAll(test)) {
      Cel body = keeping(test.parts().get(2), filter);
      return body.equals(Cel.TRUE)
          ? body
          : Locals.all(test.parts().get(0), test.parts().get(1), body);
    }
    return filter.test(test) ? test : Cel.TRUE;
  }
}
