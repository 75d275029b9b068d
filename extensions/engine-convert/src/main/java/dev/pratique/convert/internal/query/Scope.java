package dev.pratique.convert.internal.query;

import dev.pratique.Operation;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.model.LoopSpec;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can read. Immutable.
 *
 * @param here what <code>{{@}}</code> stands for, where that is known
 */
public record Scope(RequestView view, Map<String, Supplier<Value>> names, @Nullable Place here) {
  public static Scope of(RequestView view) {
    return new Scope(view, Map.of(), null);
  }

  public Draft draft() {
    return view.draft();
  }

  public Locals locals() {
    return draft().locals();
  }

  public Scope with(String name, Supplier<Value> value) {
    Map<String, Supplier<Value>> more = new HashMap<>(names);
    more.put(name, value);
    return new Scope(view, more, here);
  }

  public Scope at(Place place) {
    return new Scope(view, names, place);
  }

  Scope during(Operation operation) {
    return new Scope(view.during(operation), names, here);
  }

  /** Returns the scope inside a loop; its index is null if the translation has none. */
  public Scope inside(LoopSpec loop, Value element, @Nullable Cel index) {
    Supplier<Value> position =
        () -> {
          if (index == null) {
            throw new UnconvertibleException(
                "`elementIndex` is not converted in this place",
                "go through the list with `all(i, element, ...)` by hand");
          }
          return Value.of(index, Type.INTEGER);
        };
    Scope inner =
        with("element", () -> element)
            .with("element" + loop.depth(), () -> element)
            .with("elementIndex", position)
            .with("elementIndex" + loop.depth(), position);
    return ContextEntries.bind(loop.context(), inner);
  }

  private static Value undefined(String name, boolean isDemanded) {
    if (isDemanded) {
      throw new UnconvertibleException(
          "the variable `" + name + "` is not defined in the rule",
          "define it in the rule's `context`");
    }
    return Value.NULL;
  }

  /** Returns the map in which an expression finds its first key. */
  Value root(String expression, boolean isBetweenBraces) {
    // Autogen goes by the text, so `request."object".spec` stays with the controller.
    RequestView seen =
        expression.matches("(?s).*bject\\.(spec|metadata).*") ? view : view.withoutTemplates();
    return Value.of(Cel.EMPTY_MAP, Type.MAP)
        .withFields(
            (name, isDemanded) -> {
              Supplier<Value> bound = names.get(name);
              if (bound != null) {
                return bound.get();
              }
              return switch (name) {
                case "request" -> seen.request(isBetweenBraces);
                case "serviceAccountNamespace" -> view.serviceAccount(name, 2, isDemanded);
                case "serviceAccountName" -> view.serviceAccount(name, 3, isDemanded);
                case "images" -> ImageVariable.of();
                default -> undefined(name, isDemanded);
              };
            });
  }
}
