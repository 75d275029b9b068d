package dev.pratique.internal.classic.mutate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.mutate.merge.StrategicMerge;
import dev.pratique.internal.classic.rule.ClassicToolchain;
import dev.pratique.internal.classic.variable.Scope;
import dev.pratique.internal.classic.variable.Template;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.extension.environment.Environment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code patchStrategicMerge}. */
final class MergePatch extends Patch {
  private final StrategicMerge merge;

  MergePatch(Field patch, Field document, ClassicToolchain toolchain) {
    this.merge =
        StrategicMerge.compile(patch, part -> toolchain.templates().compile(part, document));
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
  JsonNode patch(
      JsonNode resource,
      List<JsonNode> values,
      Environment environment,
      @Nullable PatchSeries series) {
    return merge.apply(resource, values, environment, series == null ? null : series.lists());
  }
}
