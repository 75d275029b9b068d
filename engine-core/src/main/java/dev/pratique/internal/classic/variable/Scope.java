package dev.pratique.internal.classic.variable;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Operation;
import dev.pratique.internal.classic.jmespath.Bindings;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The variables in sight: one binding and a parent. A scope belongs to one evaluation and one
 * thread.
 */
public abstract class Scope implements Bindings {
  private final Environment environment;
  private final boolean deletion;

  protected Scope(Environment environment, boolean deletion) {
    this.environment = environment;
    this.deletion = deletion;
  }

  /** Returns a scope with no variables. */
  public static Scope empty(Environment environment) {
    return new Scope(environment, false) {
      @Override
      public @Nullable JsonNode lookup(String name) {
        return null;
      }

      @Override
      protected void addNames(Set<String> names) {}
    };
  }

  /** Adds the names that {@link #toJson} lists. */
  protected abstract void addNames(Set<String> names);

  /** Lets a scope in another package add its parent's names. */
  protected static void addNamesOf(Scope parent, Set<String> names) {
    parent.addNames(names);
  }

  @Override
  public final Environment environment() {
    return environment;
  }

  /**
   * Returns whether the request is a DELETE, on which templates read the old object as the object.
   */
  public final boolean isDeletion() {
    return deletion;
  }

  /**
   * Returns {@code request.operation} if nothing can have given that name another value; else null.
   */
  public @Nullable Operation plainOperation() {
    return null;
  }

  @Override
  public final void probe(String name) {
    Probe.read(name, this);
  }

  public final Scope with(String name, JsonNode value) {
    return new Binding(this, name, value, null);
  }

  /**
   * Binds a name whose value is worked out when it is first read, and is absent if that gives null.
   */
  public final Scope withLazy(String name, Supplier<@Nullable JsonNode> loader) {
    return new Binding(this, name, null, loader);
  }

  /**
   * Sets a value at or below a variable, such as {@code request.object}, and keeps the rest of it.
   */
  public final Scope withPath(List<String> path, JsonNode value) {
    String name = path.get(0);
    return path.size() == 1
        ? with(name, value)
        : withLazy(
            name,
            () ->
                Json.with(
                    requireNonNullElse(lookup(name), MissingNode.getInstance()),
                    path.subList(1, path.size()),
                    value));
  }

  /**
   * Sets values by dotted paths such as {@code cm.data."a.b"}, as a {@code VariableSource} gives
   * them.
   */
  public final Scope withValues(Map<String, JsonNode> values) {
    Scope scope = this;
    // Sorted, so that `a.b` refines `a` instead of being replaced by it.
    for (Map.Entry<String, JsonNode> value : new TreeMap<>(values).entrySet()) {
      scope = scope.withPath(dottedPath(value.getKey()), value.getValue());
    }
    return values.isEmpty() ? scope : new Given(scope, values.keySet());
  }

  /** Returns the value that {@link #withValues} gave a name or a part of it, if it did. */
  public @Nullable JsonNode given(String name) {
    return null;
  }

  /** The loader of a name, which can tell how it works its value out. */
  public interface Defined {
    ContextEntry entry();

    /** Returns what the entry sees. */
    Scope scope();
  }

  /** Returns how a name gets its value; null if that is not known. */
  public @Nullable Defined definition(String name) {
    return null;
  }

  /** Splits a name at the dots that are not between double quotes. */
  public static List<String> dottedPath(String name) {
    List<String> path = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    boolean quoted = false;
    for (int i = 0; i < name.length(); i++) {
      char next = name.charAt(i);
      if (next == '"') {
        quoted = !quoted;
      } else if (next == '.' && !quoted) {
        path.add(part.toString());
        part.setLength(0);
      } else {
        part.append(next);
      }
    }
    path.add(part.toString());
    return path;
  }

  @Override
  public final JsonNode toJson() {
    Set<String> names = new TreeSet<>();
    addNames(names);
    ObjectNode all = Json.object();
    for (String name : names) {
      JsonNode value = lookup(name);
      if (value != null) {
        all.set(name, value);
      }
    }
    return all;
  }

  private static final class Given extends Scope {
    private final Scope parent;
    private final Set<String> keys;

    Given(Scope parent, Set<String> keys) {
      super(parent.environment, parent.deletion);
      this.parent = parent;
      this.keys = keys;
    }

    @Override
    public @Nullable JsonNode lookup(String name) {
      return parent.lookup(name);
    }

    @Override
    public @Nullable Defined definition(String name) {
      return parent.definition(name);
    }

    @Override
    public @Nullable JsonNode given(String name) {
      for (String key : keys) {
        if (dottedPath(key).get(0).equals(name)) {
          return lookup(name);
        }
      }
      return parent.given(name);
    }

    @Override
    protected void addNames(Set<String> names) {
      parent.addNames(names);
    }
  }

  private static final class Binding extends Scope {
    private final Scope parent;
    private final String name;
    private final @Nullable Defined definition;
    private @Nullable JsonNode value;
    private @Nullable Supplier<@Nullable JsonNode> loader;

    Binding(
        Scope parent,
        String name,
        @Nullable JsonNode value,
        @Nullable Supplier<@Nullable JsonNode> loader) {
      super(parent.environment, parent.deletion);
      this.parent = parent;
      this.name = name;
      this.value = value;
      this.loader = loader;
      this.definition = loader instanceof Defined defined ? defined : null;
    }

    @Override
    public @Nullable Defined definition(String wanted) {
      return name.equals(wanted) ? definition : parent.definition(wanted);
    }

    @Override
    public @Nullable JsonNode lookup(String wanted) {
      if (!name.equals(wanted)) {
        return parent.lookup(wanted);
      }
      if (loader != null) {
        value = loader.get();
        loader = null;
      }
      return value;
    }

    @Override
    public @Nullable JsonNode given(String wanted) {
      return parent.given(wanted);
    }

    @Override
    protected void addNames(Set<String> names) {
      names.add(name);
      parent.addNames(names);
    }
  }
}
