package dev.pratique.internal.classic.context;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.internal.classic.model.ContextEntry;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.AuthoredText;
import dev.pratique.internal.value.json.Json;
import java.util.Optional;

/** A {@code configMap} entry. */
final class ConfigMapLoader implements Loader {
  private final String entry;
  private final Template name;
  private final Template namespace;
  private final ContextEntry.ConfigMap spec;

  ConfigMapLoader(String entry, ContextEntry.ConfigMap configMap, TemplateCompiler templates) {
    this.entry = entry;
    this.name = templates.compile(configMap.name());
    this.namespace = templates.compile(configMap.namespace());
    this.spec = configMap;
  }

  @Override
  public JsonNode load(Scope scope, RuleContext context) {
    try {
      return adopt(fetch(scope, context.rule().policy().namespace()), scope);
    } catch (EvaluationException e) {
      throw new EvaluationException(
          "failed to retrieve config map for context entry " + entry + ": " + e.getMessage());
    }
  }

  /** Whoever sends a request may own a ConfigMap that is found by that request's values. */
  @Override
  public JsonNode adopt(JsonNode configMap, Scope scope) {
    if (name.constant() == null || namespace.constant() == null || !configMap.has("data")) {
      return configMap;
    }
    JsonNode data = AuthoredText.mark(configMap.get("data"));
    scope.environment().budget().spend(data.size());
    if (AuthoredText.holdsVariables(data)) {
      scope.environment().noteAuthoredVariables();
    }
    return Json.shallowCopy(configMap).set("data", data);
  }

  private JsonNode fetch(Scope scope, Optional<String> home) {
    String wanted = text(name, spec.name(), scope);
    String written = text(namespace, spec.namespace(), scope);
    String in = written.isEmpty() ? home.orElse("default") : written;
    if (home.isPresent() && !home.get().equals(in)) {
      // The sources refuse this too, but not in Kyverno's words.
      throw new AbortException(
          "context entry %s: configMap namespace %s is different from policy namespace %s"
              .formatted(entry, GoText.quote(in), GoText.quote(home.get())));
    }
    JsonNode found = scope.environment().sources().configMap(in, wanted);
    if (found == null) {
      throw new EvaluationException(
          "failed to get configmap "
              + in
              + "/"
              + wanted
              + " : configmaps \""
              + wanted
              + "\" not found");
    }
    ObjectNode value = Json.object();
    value.set("data", found.get("data"));
    value.set("metadata", found.get("metadata"));
    return value;
  }

  private String text(Template template, Field field, Scope scope) {
    String problem;
    try {
      JsonNode value = template.render(scope);
      if (value.isTextual() || !field.isPresent()) {
        return value.asText("");
      }
      problem = "expected string, got " + GoText.type(value);
    } catch (EvaluationException e) {
      problem = e.getMessage();
    }
    throw new EvaluationException(
        "failed to substitute variables in context "
            + entry
            + " configMap."
            + field.key()
            + " "
            + field.text()
            + ": "
            + problem);
  }
}
