package dev.pratique.internal.classic.context;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.Explanation;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.ContextBinder;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.Toolchain;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@code context} list. Each entry sees those before it, and is loaded when first read. */
public final class ContextEntries implements ContextBinder {
  private static final List<String> KINDS =
      List.of("configMap", "apiCall", "globalReference", "imageRegistry", "variable");

  private record Entry(String name, Loader loader, boolean needsSource) {}

  private final List<Entry> entries;

  private ContextEntries(List<Entry> entries) {
    this.entries = entries;
  }

  public static ContextBinder compile(Field list, Toolchain toolchain) {
    List<Entry> entries = new ArrayList<>();
    for (Field entry : list.elements()) {
      String name = entry.get("name").text();
      List<String> kinds = KINDS.stream().filter(kind -> entry.get(kind).isPresent()).toList();
      if (kinds.size() == 1) {
        Field source = entry.get(kinds.get(0));
        entries.add(
            new Entry(name, loader(name, source, toolchain), !source.key().equals("variable")));
      } else {
        entry.error(
            kinds.isEmpty() ? Code.MISSING_FIELD : Code.CONFLICTING_FIELDS,
            "context entry `"
                + name
                + "` has "
                + (kinds.isEmpty() ? "no source" : "more than one source"),
            "give it exactly one of `" + String.join("`, `", KINDS) + "`");
      }
    }
    return entries.isEmpty() ? NONE : new ContextEntries(List.copyOf(entries));
  }

  private static Loader loader(String name, Field source, Toolchain toolchain) {
    TemplateCompiler templates = toolchain.templates();
    return switch (source.key()) {
      case "variable" -> new VariableLoader(name, source, templates);
      case "configMap" -> new ConfigMapLoader(name, source, templates);
      case "apiCall" -> new ApiCallLoader(name, source, templates);
      case "globalReference" -> new GlobalReferenceLoader(name, source, templates);
      default ->
          toolchain
              .images(source)
              .map(images -> images.compileRegistryEntry(source))
              .<Loader>map(registry -> registry::apply)
              .orElse((scope, context) -> NullNode.getInstance());
    };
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
  private static final class Loading implements Supplier<@Nullable JsonNode> {
    private final Entry entry;
    private final Scope scope;
    private final RuleContext context;
    private final Scope outer;
    private @Nullable EvaluationException failure;
    private boolean sourceFailed;

    Loading(Entry entry, Scope scope, RuleContext context, Scope outer) {
      this.entry = entry;
      this.scope = scope;
      this.context = context;
      this.outer = outer;
    }

    @Override
    public JsonNode get() {
      Environment environment = scope.environment();
      if (failure != null) {
        if (sourceFailed) {
          environment.noteFailedLookup();
        }
        throw failure;
      }
      int failedBefore = environment.failedLookups();
      JsonNode given = entry.needsSource ? outer.given(entry.name) : null;
      JsonNode value;
      try {
        value =
            given != null ? entry.loader.adopt(given, scope) : entry.loader.load(scope, context);
      } catch (EvaluationException e) {
        // A plain exception, which the expression that reads the entry cannot take for its own.
        failure = new EvaluationException(e.getMessage());
        sourceFailed = environment.failedLookups() > failedBefore;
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
