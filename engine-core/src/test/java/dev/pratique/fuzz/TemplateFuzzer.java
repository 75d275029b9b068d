package dev.pratique.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Diagnostic;
import dev.pratique.internal.classic.variable.Query;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.classic.variable.TemplateCompiler;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.input.ManifestReader;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.json.AuthoredText;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Compiles and renders a text as a value, a key, a message and a query. The data names the variable
 * {@code secret} in every way it can, and must never get it read.
 */
public final class TemplateFuzzer {
  private static final TemplateCompiler COMPILER = new TemplateCompiler(Sandbox.SETTINGS);

  private TemplateFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String text = new String(input, UTF_8);
    ObjectNode document = Json.object().put("plain", "1").put("variable", "{{ o.s }}");
    document.putObject("in").put("value", text).putArray("list").addObject().put(text, 1);
    List<Diagnostic> problems = new ArrayList<>();
    Field root = Field.of(ManifestReader.single(document), problems::add);
    Field value = root.get("in").get("value");

    COMPILER.variablesIn(text);
    Template tree = COMPILER.compile(root);
    Template message = COMPILER.compileLenient(value);
    Query query = COMPILER.compileQuery(value);
    // The author may spell the name with escapes, or put a variable into a quoted name.
    boolean mayReadSecret = text.contains("secret") || text.contains("\\u") || text.contains("\"");
    render(tree::render, mayReadSecret);
    render(message::render, mayReadSecret);
    render(query::search, mayReadSecret);
  }

  private static void render(Function<Scope, JsonNode> template, boolean mayReadSecret) {
    Scope scope =
        new Secret(mayReadSecret)
            .with("o", Sandbox.DATA)
            .with("authored", new AuthoredText("o.a"))
            .with("nested", new AuthoredText("<{{ o.braces }}>"))
            .with("self", new AuthoredText("{{ self }}{{ self }}"));
    try {
      GoText.json(template.apply(scope));
    } catch (EvaluationException | AbortException e) {
      if (e.getMessage().isEmpty()) {
        throw new AssertionError("an error has no message", e);
      }
    }
  }

  /** A variable that is read only by name, and not as a part of {@code @}. */
  private static final class Secret extends Scope {
    private final boolean mayBeRead;

    Secret(boolean mayBeRead) {
      super(Environment.of(Sandbox.SETTINGS), false);
      this.mayBeRead = mayBeRead;
    }

    @Override
    public JsonNode lookup(String name) {
      if (name.equals("secret") && !mayBeRead) {
        throw new AssertionError("data was read as an expression");
      }
      return null;
    }

    @Override
    protected void addNames(Set<String> names) {}
  }
}
