package dev.pratique.internal.classic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code reportProperties} of a rule, which every result of the rule carries. Immutable. */
public final class ReportProperties {
  private final JsonNode written;
  private final Template template;

  public ReportProperties(Field properties, TemplateCompiler templates) {
    this.written = properties.json();
    this.template = templates.compileLenient(properties);
  }

  /**
   * Adds the properties. They never change a verdict: as in Kyverno, all stay as written if one
   * does not become a text.
   *
   * @param scope null if the rule did not get past its preconditions
   */
  public Outcome addTo(Outcome outcome, @Nullable Scope scope) {
    return outcome.map(result -> merged(result, scope == null ? written : rendered(scope)));
  }

  private JsonNode rendered(Scope scope) {
    try {
      JsonNode rendered = template.render(scope);
      for (JsonNode value : rendered) {
        if (!value.isTextual()) {
          return written;
        }
      }
      return rendered;
    } catch (EvaluationException | AbortException | StackOverflowError e) {
      return written;
    }
  }

  private static Outcome.Single merged(Outcome.Single outcome, JsonNode properties) {
    Map<String, String> all = new LinkedHashMap<>();
    properties.properties().forEach(field -> all.put(field.getKey(), field.getValue().asText()));
    all.putAll(outcome.properties());
    return outcome.withProperties(Collections.unmodifiableMap(all));
  }
}
