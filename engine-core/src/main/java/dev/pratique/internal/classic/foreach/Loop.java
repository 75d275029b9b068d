package dev.pratique.internal.classic.foreach;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.internal.classic.condition.Conditions;
import dev.pratique.internal.classic.context.ContextEntries;
import dev.pratique.internal.classic.model.LoopSpec;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.rule.ContextBinder;
import dev.pratique.internal.classic.variable.MissingKeyException;
import dev.pratique.internal.classic.variable.Query;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.UnresolvedVariableException;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.Json;
import dev.pratique.spi.VariableSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a {@code foreach} without its body: the list, and what each element gets to see.
 * Failures are {@link EvaluationException}s with no prefix, since each kind of rule words them in
 * its own way. Immutable.
 *
 * <pre>{@code
 * JsonNode elements = loop.requiredElements(scope);
 * for (int i = 0; i < elements.size(); i++) {
 *   if (!elements.get(i).isNull()) {
 *     Scope inner = loop.enter(scope, elements.get(i), i, context);
 *     if (loop.admits(inner)) { ... }
 *   }
 * }
 * }</pre>
 */
public final class Loop {
  private final Query list;
  private final ElementScope.Names names;
  private final @Nullable Boolean elementScope;
  private final ContextBinder entries;
  private final @Nullable Conditions preconditions;

  private Loop(LoopSpec loop, Query list, ClassicToolchain toolchain) {
    this.list = list;
    this.names = ElementScope.Names.atDepth(loop.depth());
    this.elementScope = loop.elementScope().isStated() ? loop.elementScope().isOn() : null;
    this.entries = ContextEntries.compile(loop.context(), toolchain);
    this.preconditions =
        loop.preconditions().isEmpty()
            ? null
            : Conditions.compile(loop.preconditions(), toolchain.templates());
  }

  public static Loop compile(LoopSpec loop, ClassicToolchain toolchain) {
    Field list = loop.list();
    String text = list.text().strip();
    if (text.isEmpty()) {
      // Reading has reported this, and an empty expression would be a second error.
      list = list.rewritten(TextNode.valueOf("@"));
    } else if (text.startsWith("{{") && text.endsWith("}}")) {
      list.warning(
          Code.INVALID_EXPRESSION,
          "`list` is an expression already, so the variable's value is read as one",
          "leave out `{{` and `}}`");
    }
    return new Loop(loop, toolchain.templates().compileQuery(list), toolchain);
  }

  /** Returns the expression of the list, as written. */
  public String source() {
    return list.source();
  }

  /**
   * Returns the list as validate rules read it. Any other value is a list of one, and a key that is
   * not there, in the list or in a variable that it reads, makes an empty one.
   */
  public JsonNode elementsIfPresent(Scope scope) {
    try {
      return asList(list.findElements(scope), scope);
    } catch (EvaluationException e) {
      if (MissingKeyException.isCauseOf(e)) {
        return asList(null, scope);
      }
      throw new EvaluationException(
          "failed to evaluate list: " + UnresolvedVariableException.describe(source(), e));
    }
  }

  /**
   * Returns the list as mutate and generate rules read it, for which an unknown key is an error.
   */
  public JsonNode requiredElements(Scope scope) {
    try {
      return asList(list.search(scope), scope);
    } catch (EvaluationException e) {
      throw new EvaluationException(
          "failed to evaluate list "
              + source()
              + ": "
              + UnresolvedVariableException.describe(source(), e));
    }
  }

  private JsonNode asList(@Nullable JsonNode found, Scope scope) {
    JsonNode elements =
        found instanceof ArrayNode ? found : found == null ? Json.array() : Json.array().add(found);
    Environment environment = scope.environment();
    environment.budget().spend(elements.size());
    if (environment.trace().isOn()) {
      JsonNode shown = found == null ? MissingNode.getInstance() : found;
      environment.trace().step(Explanation.Kind.VARIABLE, "the list " + source() + " is %v", shown);
    }
    return elements;
  }

  /** Returns whether the element takes the resource's place as what a pattern is matched with. */
  public boolean narrowsTo(JsonNode element) {
    if (elementScope == null) {
      return element.isObject();
    }
    if (elementScope && !element.isObject()) {
      throw new EvaluationException(
          "cannot use elementScope=true foreach rules for elements that are not maps, expected"
              + " type=map got type="
              + (element.isNumber() ? "float64" : GoText.type(element)));
    }
    return elementScope;
  }

  /** Returns the scope with the element, its index, its outside values and the entry's context. */
  public Scope enter(Scope outer, JsonNode element, int index, RuleContext context) {
    Environment environment = outer.environment();
    if (environment.trace().isOn()) {
      String sentence = "element " + index + " of " + source() + " is %v";
      environment.trace().step(Explanation.Kind.VARIABLE, sentence, element);
    }
    Scope scope = new ElementScope(outer, names, element, index);
    Optional<VariableSource> outside = environment.options().variables();
    if (outside.isPresent()) {
      scope = scope.withValues(outside.get().elementVariables(context.rule(), index));
    }
    return entries.bind(scope, context);
  }

  /** Returns whether the entry's preconditions hold in a scope from {@link #enter}. */
  public boolean admits(Scope inner) {
    return preconditions == null || preconditions.test(inner);
  }

  /** Does what {@link #admits} does, but passes over an element that lacks what they ask for. */
  public boolean admitsToValidation(Scope inner) {
    return preconditions == null || preconditions.testOnOptionalFields(inner);
  }
}
