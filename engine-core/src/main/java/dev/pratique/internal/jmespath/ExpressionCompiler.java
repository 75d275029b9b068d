package dev.pratique.internal.jmespath;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.pratique.Limits;
import dev.pratique.internal.environment.Environment;
import dev.pratique.internal.environment.Settings;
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
    Parser parser = new Parser(Lexer.tokens(text, false), functions, limits, false);
    Node root = parser.parse();
    return new Compiled(root, parser.flaws());
  }

  /** Compiles the dialect of assertion trees, and throws as {@link #compile} does. */
  public CommunityExpression compileCommunity(String text) {
    Parser parser = new Parser(Lexer.tokens(text, true), functions, limits, true);
    Node root = parser.parse();
    return new CommunityExpression(root, parser.flaws());
  }

  private record Compiled(Node root, List<InvalidExpressionException> flaws) implements Expression {
    @Override
    public JsonNode search(Bindings bindings) {
      return search(bindings, List.of());
    }

    @Override
    public JsonNode search(Bindings bindings, List<String> holes) {
      Search search = new Search(bindings, holes);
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
      Search search = new Search(bindings, holes);
      return run(search.top(), search);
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
