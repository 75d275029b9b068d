package dev.pratique.internal.classic.context;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.Explanation;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.rule.ContextBinder;
import dev.pratique.internal.classic.variable.MissingKeyException;
import dev.pratique.internal.classic.variable.Probe;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@code context} list. Each entry sees those before it, and is loaded when first read. */
public final class ContextEntries implements ContextBinder {

  private record Entry(String name, ContextEntry written, Loader loader, boolean needsSource) {}

  private final List<Entry> entries;

  private ContextEntries(List<Entry> entries) {
    this.entries = entries;
  }

  public static ContextBinder compile(List<ContextEntry> list, ClassicToolchain toolchain) {
    List<Entry> entries = new ArrayList<>();
    for (ContextEntry entry : list) {
      String name = entry.name().text();
      entries.add(
          new Entry(
              name,
              entry,
              loader(name, entry.origin(), toolchain),
              !(entry.origin() instanceof ContextEntry.Variable)));
    }
    return entries.isEmpty() ? NONE : new ContextEntries(List.copyOf(entries));
  }

  private static Loader loader(
      String name, ContextEntry.Origin origin, ClassicToolchain toolchain) {
    TemplateCompiler templates = toolchain.templates();
    Loader afterError = (scope, context) -> NullNode.getInstance();
    if (origin instanceof ContextEntry.Variable variable) {
      return new VariableLoader(name, variable, templates);
    } else if (origin instanceof ContextEntry.ConfigMap configMap) {
      return new ConfigMapLoader(name, configMap, templates);
    } else if (origin instanceof ContextEntry.ApiCall call) {
      return new ApiCallLoader(name, call, templates);
    } else if (origin instanceof ContextEntry.GlobalReference reference) {
      return new GlobalReferenceLoader(name, reference, templates);
    } else if (origin instanceof ContextEntry.ImageRegistry registry) {
      return toolchain
          .images(registry.source())
          .map(images -> images.compileRegistryEntry(name, registry, templates))
          .<Loader>map(load -> load::apply)
          .orElse(afterError);
    }
    return afterError;
  }

  @Override
  public Scope bind(Scope outer, RuleContext context) {
    Scope scope = outer;
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      scope = scope.withLazy(entry.name, new Loading(entry, scope, context, outer));
    }
    return scope;
  }

  /** One entry in one run of a rule. A failure is kept, so that no source is asked twice. */
  private static final class Loading implements Supplier<@Nullable JsonNode>, Scope.Defined {
    private final Entry entry;
    private final Scope scope;
    private final RuleContext context;
    private final Scope outer;
    private @Nullable EvaluationException failure;

    Loading(Entry entry, Scope scope, RuleContext context, Scope outer) {
      this.entry = entry;
      this.scope = scope;
      this.context = context;
      this.outer = outer;
    }

    @Override
    public ContextEntry entry() {
      return entry.written;
    }

    @Override
    public Scope scope() {
      return scope;
    }

    @Override
    public JsonNode get() {
      Environment environment = scope.environment();
      if (failure != null) {

        throw failure;
      }

      JsonNode given = entry.needsSource ? outer.given(entry.name) : null;
      if (entry.needsSource && given == null) {
        Probe.endBeforeSource(environment);
      }
      JsonNode value;
      try {
        value =
            given != null ? entry.loader.adopt(given, scope) : entry.loader.load(scope, context);
      } catch (EvaluationException e) {
        // It is no ExpressionException, which the expression that reads the entry would absorb.

        failure = MissingKeyException.reworded(e.getMessage(), e);
        throw failure;
      }
      Trace trace = environment.trace();
      if (trace.isOn()) {
        trace.noteValue(value);
        String origin = given != null ? " was given as %v" : " is %v";
        trace.step(Explanation.Kind.VARIABLE, "context entry " + entry.name + origin, value);
      }
      return value;
    }
  }
}
