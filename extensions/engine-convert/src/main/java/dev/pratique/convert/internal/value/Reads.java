package dev.pratique.convert.internal.value;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * All that a rule reads of a request and of the cluster.
 *
 * @param pod the Pod, wherever the resource keeps it, for a rule that covers Pod controllers
 * @param stored resources that are looked up, by their plural, and global data by its name
 */
public record Reads(
    Shape object, Shape pod, Shape user, Shape namespaceLabels, Map<String, Shape> stored) {
  public static Reads of(Type object, Type pod) {
    Shape user = new Shape(Type.MAP, true);

    Shape resource = new Shape(object, true);
    Shape metadata = resource.field("metadata", object.field("metadata"), true);
    metadata.field("name", Type.WORD, true);
    metadata.field("namespace", Type.WORD, true);
    resource.field("kind", Type.WORD, true);
    resource.field("apiVersion", Type.WORD, true);
    return new Reads(
        resource,
        new Shape(pod, true),
        user,
        new Shape(object.field("metadata").field("labels"), true),
        new LinkedHashMap<>());
  }

  public Shape metadata() {
    return object.field("metadata");
  }
}
