package dev.pratique.internal.classic.variable;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Limits;
import dev.pratique.internal.classic.jmespath.JmesPath;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TemplateSyntaxTest {
  private static TemplateSyntax parse(String text) {
    return TemplateSyntax.parse(text, Limits.defaults());
  }

  private static Optional<JmesPath> tree(String variable) {
    return ((TemplateSyntax.Variable) parse(variable)).query().tree(Limits.defaults());
  }

  @Test
  void tellsLiteralsFromVariables() {
    assertThat(parse("a \\{{ b }}")).isEqualTo(new TemplateSyntax.Literal("a {{ b }}"));
    assertThat(parse("a {{- b }}."))
        .isEqualTo(
            new TemplateSyntax.Concatenation(
                List.of("a ", "."),
                List.of(new TemplateSyntax.Variable(QuerySyntax.of("b"), true))));
  }

  @Test
  void aVariableBetweenQuotesIsAHoleInTheTree() {
    JmesPath key = new JmesPath.ComputedKey(new JmesPath.FilledText(List.of("team-", ""), 0));
    JmesPath path =
        new JmesPath.Path(List.of(new JmesPath.Key("labels"), key, new JmesPath.Index(0)));

    assertThat(tree("{{ labels.\"team-{{ name }}\"[0] || a || 'x' }}"))
        .contains(
            new JmesPath.Or(
                List.of(path, new JmesPath.Key("a"), new JmesPath.Literal(TextNode.valueOf("x")))));
  }

  @Test
  void aVariableOutsideQuotesLeavesTheTreeOpen() {
    assertThat(tree("{{ containers[{{ elementIndex }}] }}")).isEmpty();
  }
}
