package dev.pratique.cel.internal.policy.generate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.Values;
import dev.pratique.cel.internal.policy.model.TemplateNode;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A generation template, ready to be filled in. Immutable. */
final class Template {
  private final List<Function<Run, JsonNode>> documents;

  Template(List<TemplateNode> written, ExpressionCompiler compiler) {
    this.documents = compileAll(written, compiler);
  }

  /**
   * Hands each document to the generator, for the namespace that it states; throws {@link
   * CelException}.
   */
  void generate(Generator run) {
    for (int i = 0; i < documents.size(); i++) {
      try {
        JsonNode resource = documents.get(i).apply(run);
        if (!resource.isObject()) {
          throw new CelException("it is no map");
        }
        JsonNode namespace = resource.path("metadata").path("namespace");
        if (!namespace.isTextual() && !Json.isAbsent(namespace)) {
          throw new CelException("`metadata.namespace` is no string");
        }
        run.add(
            resource, namespace.asText("").isEmpty() ? run.homeNamespace() : namespace.textValue());
      } catch (CelException e) {
        throw new CelException(
            "failed to render generation template: document " + (i + 1) + ": " + e.getMessage());
      }
    }
  }

  private static List<Function<Run, JsonNode>> compileAll(
      List<TemplateNode> nodes, ExpressionCompiler compiler) {
    return nodes.stream().map(node -> compile(node, compiler)).toList();
  }

  private static Function<Run, JsonNode> compile(TemplateNode node, ExpressionCompiler compiler) {
    if (node instanceof TemplateNode.Placeholder placeholder) {
      return compiler.compile(placeholder.expression())::json;
    }
    if (node instanceof TemplateNode.Joined joined) {
      List<Function<Run, JsonNode>> parts = compileAll(joined.parts(), compiler);
      return run -> join(parts, run);
    }
    if (node instanceof TemplateNode.Sequence sequence) {
      List<Function<Run, JsonNode>> elements = compileAll(sequence.elements(), compiler);
      return run ->
          Json.array().addAll(elements.stream().map(element -> element.apply(run)).toList());
    }
    if (node instanceof TemplateNode.Mapping mapping) {
      Map<String, Function<Run, JsonNode>> fields = new LinkedHashMap<>();
      mapping.fields().forEach((key, value) -> fields.put(key, compile(value, compiler)));
      return run -> {
        ObjectNode filled = Json.object();
        fields.forEach((key, value) -> filled.set(key, value.apply(run)));
        return filled;
      };
    }
    JsonNode value = ((TemplateNode.Fixed) node).value();
    return run -> value;
  }

  private static JsonNode join(List<Function<Run, JsonNode>> parts, Run run) {
    StringBuilder text = new StringBuilder();
    for (Function<Run, JsonNode> part : parts) {
      JsonNode value = part.apply(run);
      if (value.isContainerNode() || value.isNull()) {
        throw new CelException(
            "a placeholder within text must give a string, a number or a boolean, but gave "
                + Values.typeName(Values.of(value)));
      }
      String piece = value.isTextual() ? value.textValue() : JsonText.write(value);
      run.budget().grow(piece.length());
      text.append(piece);
    }
    return TextNode.valueOf(text.toString());
  }
}
