package dev.pratique.internal.classic.context;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.extension.GlobalData;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.EvaluationException;

/** A {@code globalReference} entry. */
final class GlobalReferenceLoader implements Loader {
  private final String entry;
  private final Template name;
  private final Selection selection;

  GlobalReferenceLoader(
      String entry, ContextEntry.GlobalReference reference, TemplateCompiler templates) {
    this.entry = entry;
    this.name = templates.compile(reference.name(), reference.source());
    this.selection = Selection.compile(entry, reference.jmesPath(), templates);
  }

  @Override
  public JsonNode load(Scope scope, RuleContext context) {
    try {
      String wanted = name.render(scope).asText();
      JsonNode data = GlobalData.lookUp(wanted, context);
      if (data == null) {
        throw new EvaluationException("failed to fetch entry key=" + wanted);
      }
      return selection.from(data, scope);
    } catch (EvaluationException e) {
      throw new EvaluationException(
          "failed to marshal APICall data for context entry " + entry + ": " + e.getMessage());
    }
  }
}
