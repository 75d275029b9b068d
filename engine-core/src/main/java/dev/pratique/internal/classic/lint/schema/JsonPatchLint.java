package dev.pratique.internal.classic.lint.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.pratique.Limits;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.document.yaml.YamlText;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Follows the paths of a {@code patchesJson6902} through the type of the resource. */
final class JsonPatchLint {
  // With its variables the text need not be YAML, and only the text has the offsets.
  private static final Pattern PATH =
      Pattern.compile(
          "(?m)(?:^ ?- +|^ {0,3}|[{,]\\s*)[\"']?(?:path|from)[\"']?: *[\"']?(/(?:\\{\\{.*?\\}\\}|[^\\s\"',}])*)");
  private static final Pattern VARIABLE = Pattern.compile("\\{\\{.*?\\}\\}");

  private JsonPatchLint() {}

  static void check(Field operations, FieldType resource, Limits limits) {
    Set<String> paths = pathsOf(operations.text(), limits);
    for (Matcher path = PATH.matcher(operations.text()); path.find(); ) {
      if (paths.contains(masked(path.group(1)))) {
        follow(operations, path.group(1), path.start(1), resource);
      }
    }
  }

  /** Tells the paths of operations from a {@code path} in a value, as a probe has. */
  private static Set<String> pathsOf(String text, Limits limits) {
    Set<String> paths = new HashSet<>();
    try {
      for (JsonNode operation : YamlText.parse(masked(text), limits)) {
        paths.add(Json.text(operation, "path"));
        paths.add(Json.text(operation, "from"));
      }
    } catch (EvaluationException e) {
      return Set.of();
    }
    return paths;
  }

  private static String masked(String text) {
    return VARIABLE.matcher(text).replaceAll("0");
  }

  private static void follow(Field operations, String path, int start, FieldType resource) {
    FieldType type = resource;
    String owner = "the resource";
    int offset = start + 1;
    for (String step : Splitter.on('/').split(path.substring(1))) {
      if (step.isEmpty() || (step.contains("{{") && !type.isList() && !type.isMap())) {
        return;
      }
      boolean isIndex = step.equals("-") || masked(step).matches("-?\\d+");
      Optional<FieldType> next =
          isIndex && type.element().isPresent() ? type.element() : type.field(step);
      if (next.isEmpty()) {
        operations.warningAt(
            offset,
            Code.UNKNOWN_FIELD,
            "`" + step + "` is not a field of " + owner,
            help(step, type));
        return;
      }
      owner = type.isList() ? "an entry of " + owner : "`" + step + "`";
      type = next.get();
      offset += step.length() + 1;
    }
  }

  private static String help(String step, FieldType type) {
    if (type.isList()) {
      return "it is a list: give an index, `-` for its end, or use `foreach`";
    }
    return type.isScalar() ? "write a `/` within a key as `~1`" : type.helpForUnknown(step);
  }
}
