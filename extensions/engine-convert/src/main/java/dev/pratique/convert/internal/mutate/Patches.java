package dev.pratique.convert.internal.mutate;

import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Logic;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Builds the lists of {@code JSONPatch} objects that a mutation evaluates to. */
final class Patches {
  private Patches() {}

  static Cel operation(String name, Cel path, Map<String, Cel> more) {
    Map<String, Cel> fields = new LinkedHashMap<>();
    fields.put("op", Cel.of(name));
    fields.put("path", path);
    fields.putAll(more);
    return Cel.list(List.of(Cel.object("JSONPatch", fields)));
  }

  static Cel add(Cel path, Cel value) {
    return operation("add", path, Map.of("value", value));
  }

  static Cel remove(Cel path, Place field) {
    return when(field.isThere(), operation("remove", path, Map.of()));
  }

  /** The API server's JSON Patch creates no parents. */
  static Cel create(Cel path, Place parent, Cel empty) {
    return Logic.select(parent.isSet(), Cel.EMPTY_LIST, add(path, empty));
  }

  static Cel when(Cel test, Cel patches) {
    return patches.equals(Cel.EMPTY_LIST) && !test.mayFail()
        ? patches
        : Logic.select(test, patches, Cel.EMPTY_LIST);
  }

  /** Returns the pointer of a field, with its name escaped. */
  static Cel below(Cel path, Cel key) {
    return path.plus(Cel.of("/")).plus(escaped(key));
  }

  private static Cel escaped(Cel key) {
    if (key.isText()) {
      return Cel.of(key.textValue().replace("~", "~0").replace("/", "~1"));
    }
    if (key.form() == Cel.Form.BINARY) {
      return escaped(key.parts().get(0)).plus(escaped(key.parts().get(1)));
    }
    return Cel.call("jsonpatch.escapeKey", key);
  }

  static Cel atIndex(Cel path, Cel index) {
    return path.plus(Cel.of("/"))
        .plus(index.constant() == null ? Cel.call("string", index) : Cel.of(index.text()));
  }

  /** What one element of a list leads to. */
  record Step(Cel applies, Cel patches) {}

  /** Returns the patches for all elements of a list, given a step for an index and an element. */
  static Cel forEach(
      Place list, boolean descends, Locals locals, BiFunction<Cel, Value, Step> steps) {
    return locals.with(
        "i",
        index ->
            locals.with(
                Locals.elementOf(list.name()),
                each -> {
                  Step step =
                      steps.apply(
                          index,
                          Value.of(
                              Place.of(
                                  each,
                                  list.type().element(),
                                  list.origin().element(),
                                  list.name())));
                  if (step.patches.equals(Cel.EMPTY_LIST) || step.applies.equals(Cel.FALSE)) {
                    return Cel.EMPTY_LIST;
                  }
                  boolean isSingle =
                      step.patches.form() == Cel.Form.LIST && step.patches.parts().size() == 1;
                  Cel all =
                      transform(
                          list.plain(),
                          index,
                          each,
                          step.applies,
                          isSingle ? step.patches.parts().get(0) : step.patches);
                  Cel ordered = descends ? all.method("reverse") : all;
                  return isSingle ? ordered : ordered.method("flatten");
                }));
  }

  private static Cel transform(Cel list, Cel index, Cel each, Cel test, Cel result) {
    return test.equals(Cel.TRUE)
        ? Locals.macro(list, "transformList", index, each, result)
        : Locals.macro(list, "transformList", index, each, test, result);
  }

  /**
   * Moves some elements to the front of their list, as a strategic merge does with those it edits.
   */
  static Cel toFront(Place list, Cel path, Locals locals, BiFunction<Cel, Value, Cel> leads) {
    Cel indices =
        forEach(
            list,
            false,
            locals,
            (index, each) -> new Step(leads.apply(index, each), Cel.list(List.of(index))));
    // If all of them move, none does.
    if (indices.equals(Cel.EMPTY_LIST) || indices.parts().size() == 4) {
      return Cel.EMPTY_LIST;
    }
    return locals.with(
        "to",
        to ->
            locals.with(
                "from",
                from ->
                    transform(
                        indices,
                        to,
                        from,
                        to.ne(from),
                        operation("move", atIndex(path, to), Map.of("from", atIndex(path, from)))
                            .parts()
                            .get(0))));
  }
}
