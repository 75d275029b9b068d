package dev.pratique.internal.extension.change;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Explanation;
import dev.pratique.internal.extension.environment.Trace;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The labels that {@link GeneratedLabels} leaves out in one run of a rule. Not thread-safe. */
public final class DroppedLabels {
  private final Set<String> names = new TreeSet<>();

  /** Notes the labels of a resource to generate, if they will be left out. */
  public void note(JsonNode resource, Trace trace) {
    if (!GeneratedLabels.areValid(resource)) {
      JsonNode labels = resource.at("/metadata/labels");
      labels.fieldNames().forEachRemaining(names::add);
      trace.step(
          Explanation.Kind.VARIABLE,
          "the labels %v are left out, because not all of them are text",
          labels);
    }
  }

  /** Returns a result's properties with the names of those labels, if there are any. */
  public Map<String, String> addTo(Map<String, String> properties) {
    if (names.isEmpty()) {
      return properties;
    }
    Map<String, String> all = new LinkedHashMap<>(properties);
    all.put("droppedLabels", String.join(",", names));
    return Collections.unmodifiableMap(all);
  }
}
