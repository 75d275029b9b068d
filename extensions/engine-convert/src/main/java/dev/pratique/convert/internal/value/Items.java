package dev.pratique.convert.internal.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Logic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The elements of a list, seen through filters and projections. A test of them becomes nested
 * {@code all} macros, with no list in between. Immutable.
 */
public final class Items {
  /** What one element of the source gives under a condition: a value, or more items. */
  private record Yield(Cel when, @Nullable Value one, @Nullable Items many) {}

  private final Place source;
  private final Locals locals;
  private final Function<Value, Yield> step;

  private Items(Place source, Locals locals, Function<Value, Yield> step) {
    this.source = source;
    this.locals = locals;
    this.step = step;
  }

  public static Items of(Place list, Locals locals) {
    return new Items(list, locals, element -> new Yield(Cel.TRUE, element, null));
  }

  public Items filter(Function<Value, Cel> test) {
    return then(each -> new Yield(test.apply(each), each, null));
  }

  /** Leaves out the results that are null, as a projection does. */
  public Items map(UnaryOperator<Value> function) {
    return then(
        each -> {
          Value result = function.apply(each);
          return new Yield(result.isSet(), result.asPresent(), null);
        });
  }

  /** Replaces each element that is a list by its elements. */
  public Items flatten() {
    return then(
        each -> {
          if (each.type().is(Type.Sort.LIST)) {
            return new Yield(Cel.TRUE, null, each.items(locals));
          }
          boolean mayBeList =
              each.type().is(Type.Sort.UNKNOWN) && each.cel().form() != Cel.Form.LOCAL;
          return mayBeList
              ? new Yield(Cel.TRUE, null, each.items(locals))
              : new Yield(Cel.TRUE, each, null);
        });
  }

  private Items then(Function<Value, Yield> next) {
    return new Items(
        source,
        locals,
        element -> {
          Yield before = step.apply(element);
          if (before.one == null) {
            return new Yield(before.when, null, requireNonNull(before.many).then(next));
          }
          Yield after = next.apply(before.one);
          return new Yield(before.when.andThen(after.when), after.one, after.many);
        });
  }

  public Cel all(Function<Value, Cel> test) {
    JsonNode known = source.plain().constant();
    if (known != null) {
      List<Cel> tests = new ArrayList<>();
      known.forEach(each -> tests.add(each.isNull() ? Cel.TRUE : holds(Value.of(each), test)));
      return Logic.and(tests);
    }
    return locals.all(source.plain(), hint(), each -> holds(element(each), test));
  }

  public Cel exists(Function<Value, Cel> test) {
    return all(each -> test.apply(each).not()).not();
  }

  private Cel holds(Value element, Function<Value, Cel> test) {
    Yield given = step.apply(element);
    Cel inner = given.one != null ? test.apply(given.one) : requireNonNull(given.many).all(test);
    return given.when.not().orElse(inner);
  }

  /** Returns the items as a list. */
  public Cel list() {
    return locals.with(
        hint(),
        each -> {
          Yield given = step.apply(element(each));
          Cel result = given.one != null ? given.one.cel() : requireNonNull(given.many).list();
          boolean always = given.when.equals(Cel.TRUE);
          Cel list;
          if (result.equals(each)) {
            list =
                always ? source.plain() : Locals.macro(source.plain(), "filter", each, given.when);
          } else {
            list =
                always
                    ? Locals.macro(source.plain(), "map", each, result)
                    : Locals.macro(source.plain(), "map", each, given.when, result);
          }
          return given.one != null ? list : list.method("flatten");
        });
  }

  /** Returns a stand-in for any of the items, which has their type and origin. */
  public Value sample() {
    Yield given = locals.with(hint(), each -> step.apply(element(each)));
    return given.one != null ? given.one : requireNonNull(given.many).sample();
  }

  /** Returns a name for a variable that runs through the source. */
  public String hint() {
    return Locals.elementOf(source.name());
  }

  private Value element(Cel variable) {
    return Value.of(
        Place.of(variable, source.type().element(), source.origin().element(), source.name()));
  }
}
