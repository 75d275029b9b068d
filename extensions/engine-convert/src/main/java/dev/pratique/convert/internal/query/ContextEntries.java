package dev.pratique.convert.internal.query;

import com.google.common.base.Suppliers;
import dev.pratique.convert.internal.cel.Cel;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.value.Place;
import dev.pratique.convert.internal.value.UnconvertibleException;
import dev.pratique.convert.internal.value.Value;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.document.Field;
import java.util.List;

/** Translates a {@code context} into variables, which CEL also evaluates on first use. */
public final class ContextEntries {
  private ContextEntries() {}

  public static Scope bind(List<ContextEntry> entries, Scope outer) {
    Scope scope = outer;
    for (ContextEntry entry : entries) {
      if (entry.name().text().contains(".")) {
        throw UnconvertibleException.at(
            entry.name(),
            "a context entry with a dot in its name is not converted",
            "give it a plain name");
      }
      Scope before = scope;
      // A value that is translated once keeps a chain of entries from costing more with each link.
      scope =
          scope.with(
              entry.name().text(),
              Suppliers.memoize(
                  () -> UnconvertibleException.within(entry.source(), () -> load(entry, before))));
    }
    return scope;
  }

  private static Value load(ContextEntry entry, Scope scope) {
    String name = entry.name().text();
    Lookups lookups = new Lookups(scope);
    if (entry.origin() instanceof ContextEntry.Variable variable) {
      return named(name, notNull(variable(variable, scope), scope.locals()), scope);
    } else if (entry.origin() instanceof ContextEntry.ConfigMap configMap) {
      return lookups.configMap(name, configMap);
    } else if (entry.origin() instanceof ContextEntry.ApiCall call
        && !call.defaultValue().isPresent()) {
      return selected(
          name,
          lookups.apiCall(call.jmesPath().hasContent() ? name + "Reply" : name, call.call()),
          call.jmesPath(),
          scope);
    } else if (entry.origin() instanceof ContextEntry.GlobalReference global) {
      return selected(
          name,
          lookups.global(global.jmesPath().hasContent() ? name + "Entry" : name, global.name()),
          global.jmesPath(),
          scope);
    }
    throw entry.origin() instanceof ContextEntry.ApiCall
        ? new UnconvertibleException(
            "CEL cannot fall back on a `default` when a call fails",
            "use `resource.Get` by hand, which gives null for a missing resource")
        : new UnconvertibleException(
            "`imageRegistry` gives other fields than CEL does", "use `image.GetMetadata` by hand");
  }

  private static Value selected(String name, Value reply, Field path, Scope scope) {
    return path.hasContent() ? named(name, Queries.on(reply, path, scope, true), scope) : reply;
  }

  private static Value variable(ContextEntry.Variable variable, Scope scope) {
    Value fallback = Templates.of(variable.defaultValue(), scope);
    if (!variable.jmesPath().hasContent()) {
      return variable.value().isPresent() ? Templates.of(variable.value(), scope) : fallback;
    }
    boolean isDemanded = !variable.defaultValue().isPresent();
    Value found =
        variable.value().isPresent()
            ? Queries.on(
                Templates.of(variable.value(), scope), variable.jmesPath(), scope, isDemanded)
            : Queries.of(variable.jmesPath(), scope, isDemanded);
    return isDemanded ? found : Functions.firstSet(found, fallback);
  }

  /** A variable that is null is an error. */
  private static Value notNull(Value value, Locals locals) {
    if (value.isSet().equals(Cel.TRUE)) {
      return value;
    }
    Cel strict =
        switch (value.type().sort()) {
          case TEXT -> Cel.call("string", value.cel());
          case INTEGER -> Cel.call("int", value.cel());
          case LIST ->
              value.detail() instanceof Value.Listed
                  ? value.cel()
                  : value.cel().binary("+", Cel.EMPTY_LIST);
          default ->
              locals
                  .filter(Cel.list(List.of(value.orNull())), "found", each -> each.ne(Cel.NULL))
                  .index(Cel.of(0), false);
        };
    return Value.of(strict.failing(), value.type(), value.origin());
  }

  private static Value named(String name, Value value, Scope scope) {
    if (value.constant() != null
        || !value.cel().isClosed()
        || value.cel().form() == Cel.Form.ATOM) {
      return value;
    }
    boolean isSet = value.isSet().equals(Cel.TRUE);
    Place place =
        Place.of(
            scope.draft().variables().named(name, value.orNull()),
            value.type(),
            value.origin(),
            name);
    return Value.of(isSet ? place : place.asNullable());
  }
}
