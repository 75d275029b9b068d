package dev.pratique.internal.classic.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.Limits;
import dev.pratique.internal.extension.environment.Environment;
import dev.pratique.internal.extension.environment.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles Kyverno's dialect of JMESPath. Thread-safe. */
public final class ExpressionCompiler {
  private final Limits limits;
  private final Functions functions;

  public ExpressionCompiler(Settings settings) {
    this.limits = settings.limits();
    this.functions = new Functions(settings.functions());
  }

  /** Throws {@link InvalidExpressionException} if the text is no expression. */
  public Expression compile(String text) {
    return compile(JmesPath.parse(text, limits));
  }

  /** Throws {@link InvalidExpressionException} if a function of the host is called wrongly. */
  public Expression compile(JmesPath tree) {
    NodeCompiler nodes = new NodeCompiler(functions, false);
    ExpressionNode root = nodes.compile(tree);
    return new Compiled(root, nodes.flaws(), nodes.skippableNames());
  }

  /** Compiles the dialect of assertion trees, and throws as {@link #compile} does. */
  public CommunityExpression compileCommunity(String text) {
    NodeCompiler nodes = new NodeCompiler(functions, true);
    JmesPath tree = new Parser(Lexer.tokens(text, true), limits, true).parse();
    return new CommunityExpression(tree, nodes.compile(tree), nodes.flaws());
  }

  private record Compiled(
      ExpressionNode root, List<InvalidExpressionException> flaws, List<String> skippableNames)
      implements Expression {
    @Override
    public JsonNode search(Bindings bindings) {
      return search(bindings, List.of());
    }

    @Override
    public JsonNode search(Bindings bindings, List<String> holes) {
      Search search = start(bindings, holes);
      return search.required(run(search.top(), search));
    }

    @Override
    public JsonNode search(JsonNode input, Environment environment) {
      return search(input, environment, List.of());
    }

    @Override
    public JsonNode search(JsonNode input, Environment environment, List<String> holes) {
      Search search = new Search(environment, holes);
      return search.required(run(input.isMissingNode() ? NullNode.getInstance() : input, search));
    }

    @Override
    public @Nullable JsonNode find(Bindings bindings, List<String> holes) {
      Search search = start(bindings, holes);
      return run(search.top(), search);
    }

    @Override
    public @Nullable JsonNode findElements(Bindings bindings, List<String> holes) {
      Search search = start(bindings, holes);
      search.insistOnEveryElement();
      return run(search.top(), search);
    }

    private Search start(Bindings bindings, List<String> holes) {
      for (int i = 0; i < skippableNames.size(); i++) {
        bindings.probe(skippableNames.get(i));
      }
      return new Search(bindings, holes);
    }

    private @Nullable JsonNode run(JsonNode input, Search search) {
      search.budget().spend(root.size);
      JsonNode result = root.evaluate(input, search);
      if (result != null && search.mayRepeatValues()) {
        Values.checkSize(result, search.budget());
      }
      return result;
    }
  }
}
