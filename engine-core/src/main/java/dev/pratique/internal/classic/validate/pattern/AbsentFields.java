package dev.pratique.internal.classic.validate.pattern;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.internal.classic.model.Anchor;
import dev.pratique.internal.document.Spelling;
import dev.pratique.internal.extension.environment.Trace;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.util.Map;
import java.util.Optional;

/** Tells an explanation of each anchor that finds no field, since what it holds goes unchecked. */
final class AbsentFields {
  private static final int MOST_STEPS = 50;

  private final Trace trace;
  private int steps;

  AbsentFields(Trace trace) {
    this.trace = trace;
  }

  void explain(JsonNode pattern, JsonNode value, String path) {
    if (pattern.isArray() && value.isArray()) {
      for (int i = 0; i < value.size() && steps < MOST_STEPS; i++) {
        explain(pattern.path(0), value.get(i), path + "/" + i);
      }
    } else if (value.isObject()) {
      for (Map.Entry<String, JsonNode> member : pattern.properties()) {
        Anchor anchor = Anchor.parse(member.getKey());
        String below = Json.pointer(path, anchor.name());
        if (value.has(anchor.name())) {
          explain(member.getValue(), value.get(anchor.name()), below);
        } else if (!Wildcard.isPattern(anchor.name())) {
          noteAbsent(anchor, value, below);
        }
      }
    }
  }

  private void noteAbsent(Anchor anchor, JsonNode owner, String path) {
    String effect =
        switch (anchor.kind()) {
          case EQUALITY, EXISTENCE, GLOBAL -> "so it checks nothing";
          case CONDITIONAL -> "so the fields beside it are not checked";
          case NONE, NEGATION, ADD_IF_ABSENT -> "";
        };
    if (effect.isEmpty() || steps++ >= MOST_STEPS) {
      return;
    }
    Optional<String> similar =
        owner.properties().stream()
            .map(Map.Entry::getKey)
            .filter(key -> Spelling.isSlipOf(anchor.name(), key))
            .findFirst();
    trace.stepAt(
        Explanation.Kind.CONDITION,
        "an anchor found no field at ",
        path,
        ", " + effect + (similar.isPresent() ? "; there is a field %v" : ""),
        similar.stream().map(TextNode::valueOf).toArray(JsonNode[]::new));
  }
}
