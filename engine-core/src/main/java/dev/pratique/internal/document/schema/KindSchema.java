package dev.pratique.internal.document.schema;

import dev.pratique.internal.document.Field;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** The fields of one kind, in each of its versions. Immutable. */
public final class KindSchema {
  private final Map<String, Shape> versions;

  KindSchema(Map<String, Shape> versions) {
    this.versions = versions;
  }

  /** Returns the values that {@code apiVersion} may have. */
  public Set<String> apiVersions() {
    return Collections.unmodifiableSet(versions.keySet());
  }

  /** Reports an unknown version, unknown and missing fields, wrong types and bad choices. */
  public void check(Field document) {
    Shape shape = versions.get(document.get("apiVersion").text());
    if (shape != null) {
      SchemaCheck.check(document, shape);
    } else {
      SchemaCheck.reportUnknown(document, Set.of(), versions.keySet());
    }
  }
}
