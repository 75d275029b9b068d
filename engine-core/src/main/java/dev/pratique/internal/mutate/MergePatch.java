package dev.pratique.internal.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.environment.Environment;
import dev.pratique.internal.patch.StrategicMerge;
import dev.pratique.internal.rule.Toolchain;
import dev.pratique.internal.syntax.Field;
import dev.pratique.internal.variable.Scope;
import dev.pratique.internal.variable.Template;
import java.util.ArrayList;
import java.util.List;

/** A {@code patchStrategicMerge}. */
final class MergePatch extends Patch {
  private final StrategicMerge merge;

  MergePatch(Field patch, Field document, Toolchain toolchain) {
    this.merge =
        StrategicMerge.compile(
            patch, part -> toolchain.templates().compile(part, document), isInForEach(patch));
  }

  @Override
  List<JsonNode> substitute(Scope scope) {
    List<Template> holes = merge.holes();
    List<JsonNode> values = new ArrayList<>(holes.size());
    for (int i = 0; i < holes.size(); i++) {
      values.add(holes.get(i).render(scope));
    }
    return values;
  }

  @Override
  JsonNode patch(JsonNode resource, List<JsonNode> values, Environment environment) {
    return merge.apply(resource, values, environment);
  }
}
