package dev.pratique.internal.classic.provenance;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.MapMaker;
import dev.pratique.internal.classic.jmespath.JmesPath;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.provenance.Derivation.Computed;
import dev.pratique.internal.classic.provenance.Derivation.ListOf;
import dev.pratique.internal.classic.provenance.Derivation.MapOf;
import dev.pratique.internal.classic.provenance.Derivation.Operation;
import dev.pratique.internal.classic.variable.QuerySyntax;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.classic.variable.TemplateSyntax;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.MemoKey;
import dev.pratique.internal.value.budget.Budget;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds out how a value that a rule has worked out came about, through its variables and context
 * entries. Where following them does not arrive at that very value, it counts as made from the
 * whole resource. The work is done on demand and at the rule's expense. Not thread-safe.
 */
public final class Provenance {
  /** A context entry is followed once, however many elements of a loop read it. */
  private record Entries() implements MemoKey<Map<Scope.Defined, Derivation>> {}

  private final TemplateCompiler templates;
  private final Scope scope;
  private final Budget budget;
  private final Map<Scope.Defined, Derivation> entries;

  public Provenance(TemplateCompiler templates, Scope scope) {

    this.templates = templates;
    this.scope = scope;
    this.budget = scope.environment().budget();
    this.entries = scope.environment().memo(new Entries(), new MapMaker().weakKeys()::makeMap);
  }

  /** Takes a value as the policy has it, with its variables, and what that gave. */
  public Derivation ofTemplate(JsonNode written, JsonNode actual) {
    return checked(actual, () -> template(written, actual));
  }

  /** Takes the {@code list} of a loop, and the elements that it gave. */
  public List<Derivation> ofElements(String written, JsonNode actual) {
    return checked(
            actual,
            () -> {
              Derivation list = query(written, null);
              return list.value().isArray() ? list : ListOf.of(List.of(list), list.location());
            })
        .elements();
  }

  /** Takes an expression of an assertion tree, and the value that it starts from. */
  public Derivation ofExpression(JmesPath tree, Derivation input, JsonNode actual) {
    return checked(actual, () -> tracer(this::contextEntry, List.of(), List.of()).run(tree, input));
  }

  private Derivation contextEntry(String name) {
    if (scope.definition(name) == null) {
      throw new UntraceableException();
    }
    return variable(name);
  }

  /** Returns one element of a list, whose other elements do not matter. */
  public Derivation ofElement(Derivation list, int index) {
    budget.spend(list.value().size());
    return list.elements().get(index);
  }

  private Derivation checked(JsonNode actual, Supplier<Derivation> tracing) {
    try {
      Derivation found = tracing.get();
      if (Json.equal(found.value(), actual)) {
        return found;
      }
    } catch (UntraceableException | EvaluationException e) {
      // The value is there all the same.
    }
    return new Computed(actual, Operation.LOOKUP, List.of(request().field("object")));
  }

  private Derivation template(JsonNode written, JsonNode actual) {
    if (written.isArray() && written.size() == actual.size()) {
      List<Derivation> elements = new ArrayList<>();
      for (int i = 0; i < written.size(); i++) {
        elements.add(template(written.get(i), actual.path(i)));
      }
      return ListOf.of(elements, Derivation.firstLocation(elements));
    }
    if (written.isObject()
        && written.properties().stream().allMatch(it -> actual.has(it.getKey()))) {
      Map<String, Derivation> fields = new LinkedHashMap<>();
      written
          .properties()
          .forEach(it -> fields.put(it.getKey(), template(it.getValue(), actual.get(it.getKey()))));
      return MapOf.of(fields, Derivation.firstLocation(List.copyOf(fields.values())));
    }
    return written.isTextual()
            && parse(written.textValue()) instanceof TemplateSyntax.Variable whole
        ? query(whole.query(), null)
        : new Computed(actual, Operation.OTHER, variablesIn(written));
  }

  private TemplateSyntax parse(String text) {
    budget.spend(1 + text.length() / 4);
    if (text.contains("$(")) {
      throw new UntraceableException();
    }
    return TemplateSyntax.parse(text, templates.limits());
  }

  private List<Derivation> variablesIn(JsonNode written) {
    List<Derivation> found = new ArrayList<>();
    if (written.isTextual()) {
      parse(written.textValue()).variables().forEach(it -> found.add(query(it.query(), null)));
    }
    written.fieldNames().forEachRemaining(key -> found.addAll(variablesIn(TextNode.valueOf(key))));
    written.forEach(child -> found.addAll(variablesIn(child)));
    return found;
  }

  private Derivation query(String text, @Nullable Derivation input) {
    budget.spend(1 + text.length() / 4);
    return query(QuerySyntax.parse(text, templates.limits()), input);
  }

  private Derivation query(QuerySyntax syntax, @Nullable Derivation input) {
    IdentityHashMap<TemplateSyntax.Variable, Derivation> nested = new IdentityHashMap<>();
    syntax.variables().forEach(variable -> nested.put(variable, query(variable.query(), null)));
    QuerySyntax spliced =
        syntax.spliced(variable -> requireNonNull(nested.get(variable)).value(), scope);
    List<Derivation> holes =
        spliced.variables().stream().map(it -> requireNonNull(nested.get(it))).toList();
    List<String> texts = holes.stream().map(it -> QuerySyntax.asText(it.value(), scope)).toList();
    return tracer(this::variable, holes, texts)
        .run(spliced.tree(templates.limits()).orElseThrow(UntraceableException::new), input);
  }

  private ExpressionTracer tracer(
      Function<String, Derivation> names, List<Derivation> holes, List<String> texts) {
    return new ExpressionTracer(templates.expressions(), scope.environment(), names, holes, texts);
  }

  private Derivation variable(String name) {
    if (name.equals("request")) {
      return request();
    }
    JsonNode value;
    try {
      value = requireNonNullElse(scope.lookup(name), NullNode.getInstance());
    } catch (EvaluationException e) {
      // The expression did not fail, so it never read this entry.
      return Derivation.given(NullNode.getInstance());
    }
    Scope.Defined defined = scope.definition(name);
    if (defined == null) {
      boolean isElement = name.startsWith("element") && !name.startsWith("elementIndex");
      return isElement || name.equals("images")
          ? Derivation.root(name, value)
          : Derivation.given(value);
    }
    Derivation known = entries.get(defined);
    if (known == null) {
      Provenance before = new Provenance(templates, defined.scope());
      known = checked(value, () -> before.entry(defined.entry(), value));
      entries.put(defined, known);
    }
    return known;
  }

  private Derivation request() {
    JsonNode request = requireNonNullElse(scope.lookup("request"), Json.object());
    return Derivation.request(request, request.path(scope.isDeletion() ? "oldObject" : "object"));
  }

  private Derivation entry(ContextEntry entry, JsonNode actual) {
    if (!(entry.origin() instanceof ContextEntry.Variable variable)) {
      return new Computed(actual, Operation.LOOKUP, variablesIn(entry.source().json()));
    }
    boolean hasValue = variable.value().isPresent();
    Derivation found;
    if (variable.jmesPath().hasContent()) {
      found = query(variable.jmesPath().text(), hasValue ? unchecked(variable.value()) : null);
    } else {
      found = template((hasValue ? variable.value() : variable.defaultValue()).json(), actual);
    }
    return found.value().isNull()
        ? orDefault(found, template(variable.defaultValue().json(), actual))
        : found;
  }

  /** A default in place of a missing field stands where that would. */
  private static Derivation orDefault(Derivation missing, Derivation fallback) {
    return fallback.location() == null
        ? new Computed(fallback.value(), Operation.OTHER, List.of(missing))
        : fallback;
  }

  private Derivation unchecked(Field value) {
    budget.spend(1);
    return template(
        value.json(), templates.compile(value.reportingTo(reportedOnce -> {})).render(scope));
  }
}
