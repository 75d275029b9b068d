package dev.pratique.convert.internal.match;

import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Literals;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.value.Origin;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.convert.internal.value.Wildcards;
import dev.pratique.internal.classic.model.SelectorSpec;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Translates label selectors, whose keys and values may hold wildcards. */
public final class Selectors {
  private Selectors() {}

  public static Cel selects(SelectorSpec selector, Place labels, Locals locals) {
    List<Cel> tests = new ArrayList<>(List.of(hasAll(labels, selector.matchLabels(), locals)));
    for (SelectorSpec.Requirement requirement : selector.matchExpressions()) {
      Place label = labels.field(requirement.key().text());
      List<String> values = requirement.values().values();
      values.forEach(label.origin()::note);
      Cel listed = Value.of(label).test(value -> value.cel().in(Literals.texts(values)), Cel.FALSE);
      tests.add(
          switch (requirement.operator().text()) {
            case "In" -> listed;
            case "NotIn" -> listed.not();
            case "Exists" -> label.isThere();
            default -> label.isThere().not();
          });
    }
    return Logic.and(tests);
  }

  static Cel hasAll(Place map, Field wanted, Locals locals) {
    List<Cel> tests = new ArrayList<>();
    for (Field entry : wanted.entries()) {
      String pattern = entry.json().asText();
      Place example = map.field(Wildcards.example(entry.key()));
      example.origin().note(pattern);
      Function<Place, Cel> fits =
          place ->
              Value.of(place).test(value -> Wildcards.matches(value.cel(), pattern), Cel.FALSE);
      tests.add(
          Wildcard.isPattern(entry.key())
              ? map.isSet()
                  .and(
                      locals.exists(
                          map.plain(),
                          "key",
                          key ->
                              Wildcards.matches(key, entry.key())
                                  .and(
                                      fits.apply(
                                          Place.of(
                                                  map.plain().index(key, false),
                                                  Type.TEXT,
                                                  Origin.NONE,
                                                  "")
                                              .asNullable()))))
              : fits.apply(example));
    }
    return Logic.and(tests);
  }
}
