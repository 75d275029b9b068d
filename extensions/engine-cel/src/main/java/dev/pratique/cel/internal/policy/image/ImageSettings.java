package dev.pratique.cel.internal.policy.image;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.policy.model.ImageValidatingSpec;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.internal.extension.ImageService;
import dev.pratique.internal.value.image.ImagePatterns;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a policy says about images, apart from its validations. Immutable. */
record ImageSettings(
    ImagePatterns globs,
    List<Expression> referenceTests,
    Map<String, Expression> extractors,
    Map<String, Attestor> attestors,
    Map<String, JsonNode> attestations,
    JsonNode credentials,
    Optional<ImageService> service) {

  static ImageSettings compile(
      ImageValidatingSpec spec,
      ExpressionCompiler compiler,
      ExpressionCompiler forReferences,
      Optional<ImageService> service) {
    Map<String, Expression> extractors = new LinkedHashMap<>();
    spec.extractors()
        .forEach(
            each ->
                extractors.put(each.name(), compiler.compile(each.expression(), "list<string>")));
    Map<String, Attestor> attestors = new LinkedHashMap<>();
    spec.attestors().forEach(each -> attestors.put(each.name(), new Attestor(each, compiler)));
    return new ImageSettings(
        ImagePatterns.of(spec.globs()),
        spec.referenceTests().stream().map(test -> forReferences.compile(test, "bool")).toList(),
        extractors,
        attestors,
        spec.attestations(),
        spec.credentials(),
        service);
  }
}
