package dev.pratique.offline.internal.suite;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Field;
import dev.pratique.internal.document.Spelling;
import dev.pratique.internal.value.json.Json;
import dev.pratique.offline.internal.file.StrictFields;
import dev.pratique.spi.Lookup;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A suite's {@code globalContextEntries}. */
public final class StubbedGlobalContext {
  private static final List<String> SOURCES = List.of("data", "resources", "resourceFiles");

  private final Path suite;
  private final Map<String, JsonNode> entries = new HashMap<>();
  private final Map<String, JsonNode> projections = new HashMap<>();

  StubbedGlobalContext(Field list, Path suite) {
    this.suite = suite;
    StrictFields.elements(list).forEach(this::read);
  }

  public void addTo(PolicyEngine.Builder engine) {
    if (!entries.isEmpty()) {
      engine.globalContext(
          (name, deadline) -> Lookup.ofNullable(entries.getOrDefault(name, projections.get(name))));
    }
  }

  private void read(Field written) {
    Field entry =
        StrictFields.only(
            written, "name", "data", "resources", "resourceFiles", "fieldPath", "projections");
    String name = StrictFields.requiredText(entry, "name");
    JsonNode data = data(entry);
    if (entry.get("fieldPath").hasContent()) {
      data = query(entry.get("fieldPath"), data);
    }
    if (entry.get("projections").hasContent()) {
      data = project(name, entry.get("projections"), data);
    }
    if (entries.put(name, data) != null) {
      written.error(
          Code.DUPLICATE_NAME, "there is another entry named `" + name + "`", "rename one of them");
    }
  }

  private JsonNode data(Field entry) {
    long given = SOURCES.stream().filter(source -> entry.get(source).isPresent()).count();
    if (given != 1) {
      entry.error(
          given == 0 ? Code.MISSING_FIELD : Code.CONFLICTING_FIELDS,
          "an entry needs exactly one source",
          "give it one of " + Spelling.list(SOURCES));
    }
    if (entry.get("data").isPresent()) {
      return entry.get("data").json();
    }
    ArrayNode resources = Json.array();
    StrictFields.elements(entry.get("resources")).forEach(each -> resources.add(each.json()));
    for (Field named : StrictFields.elements(entry.get("resourceFiles"))) {
      Path file = SuiteFiles.named(named, suite);
      Path folder = suite.toAbsolutePath().resolveSibling(".").normalize();
      if (file != null && !file.toAbsolutePath().normalize().startsWith(folder)) {
        named.error(
            Code.INVALID_VALUE, "this file lies outside the suite's folder", "move it into it");
      } else if (file != null) {
        Manifests.of(file).read().forEach(resource -> resources.add(resource.tree()));
      }
    }
    return resources;
  }

  private JsonNode project(String entry, Field list, JsonNode data) {
    ObjectNode projected = Json.object();
    for (Field written : StrictFields.elements(list)) {
      Field projection = StrictFields.only(written, "name", "path");
      String name = StrictFields.requiredText(projection, "name");
      if (!StrictFields.requiredText(projection, "path").isEmpty()) {
        JsonNode value = query(projection.get("path"), data);
        projections.put(entry + "." + name, value);
        if (projected.replace(name, value) != null) {
          written.error(
              Code.DUPLICATE_NAME,
              "there is another projection named `" + name + "`",
              "rename one of them");
        }
      }
    }
    return projected;
  }

  private static JsonNode query(Field expression, JsonNode data) {
    try {
      return PolicyEngine.create().query(StrictFields.text(expression), data);
    } catch (IllegalArgumentException e) {
      expression.error(
          Code.INVALID_EXPRESSION,
          "this cannot be evaluated: " + e.getMessage(),
          "try it with `pratique jp query`");
      return NullNode.getInstance();
    }
  }
}
