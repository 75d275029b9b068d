package dev.pratique.internal.classic.condition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import org.jspecify.annotations.Nullable;

/**
 * The message of a condition or a rule. Immutable.
 *
 * @param text the message as written; empty if there is none
 */
public record Message(String text, @Nullable Template template) {
  private static final Message NONE = new Message("", null);

  public static Message compile(Field message, TemplateCompiler templates) {
    return message.text().isEmpty()
        ? NONE
        : new Message(message.text(), templates.compileLenient(message));
  }

  public boolean isEmpty() {
    return text.isEmpty();
  }

  /** Substitutes the variables, and returns null if one fails. A lone one may give any type. */
  public @Nullable JsonNode render(Scope scope) {
    try {
      return template == null ? TextNode.valueOf(text) : template.render(scope);
    } catch (EvaluationException e) {
      Trace trace = scope.environment().trace();
      trace.step(
          Explanation.Kind.VARIABLE,
          "the message cannot be built: %v",
          TextNode.valueOf(e.getMessage()));
      return null;
    }
  }

  /** Returns what {@link #render} does, with any other type as JSON. */
  public @Nullable String renderText(Scope scope) {
    JsonNode rendered = render(scope);
    return rendered == null
        ? null
        : rendered.isTextual() ? rendered.textValue() : GoText.json(rendered);
  }
}
