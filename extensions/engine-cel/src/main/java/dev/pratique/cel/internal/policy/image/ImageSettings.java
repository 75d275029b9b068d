package dev.pratique.cel.internal.policy.image;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.cel.internal.policy.run.Expression;
import dev.pratique.cel.internal.policy.run.ExpressionCompiler;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.ImageService;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What a policy says about images, apart from its validations. Immutable. */
record ImageSettings(
    List<Wildcard> globs,
    List<Expression> referenceTests,
    Map<String, Expression> extractors,
    Map<String, Attestor> attestors,
    Map<String, JsonNode> attestations,
    JsonNode credentials,
    Optional<ImageService> service) {

  static ImageSettings compile(
      Field spec,
      ExpressionCompiler expressions,
      ExpressionCompiler forReferences,
      Optional<ImageService> service) {
    List<Wildcard> globs = new ArrayList<>();
    List<Expression> tests = new ArrayList<>();
    for (Field reference : spec.get("matchImageReferences").elements()) {
      if (reference.get("glob").hasContent() == reference.get("expression").hasContent()) {
        reference.error(
            Code.CONFLICTING_FIELDS,
            "an image reference is either `glob` or `expression`",
            "give exactly one of them");
      } else if (reference.get("glob").hasContent()) {
        globs.add(Wildcard.of(reference.get("glob").text()));
      } else {
        tests.add(forReferences.compile(reference.get("expression"), "bool"));
      }
    }
    return new ImageSettings(
        globs,
        tests,
        byName(
            spec.get("images"),
            each -> expressions.compile(each.get("expression"), "list<string>")),
        byName(spec.get("attestors"), each -> new Attestor(each, expressions)),
        byName(spec.get("attestations"), Field::json),
        spec.get("credentials").json(),
        service);
  }

  private static <T> Map<String, T> byName(Field list, Function<Field, T> compiler) {
    Map<String, T> named = new LinkedHashMap<>();
    for (Field each : list.elements()) {
      Field name = each.get("name");
      if (named.put(name.text(), compiler.apply(each)) != null) {
        name.error(
            Code.DUPLICATE_NAME,
            "`" + list.key() + "` has another entry named `" + name.text() + "`",
            "rename one of them");
      }
    }
    return named;
  }
}
