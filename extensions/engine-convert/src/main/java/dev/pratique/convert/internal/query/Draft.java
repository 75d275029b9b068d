package dev.pratique.convert.internal.query;

import dev.pratique.Limits;
import dev.pratique.convert.internal.cel.Locals;
import dev.pratique.convert.internal.cel.Variables;
import dev.pratique.convert.internal.value.Reads;
import dev.pratique.convert.internal.value.Type;
import dev.pratique.internal.document.schema.FieldType;
import dev.pratique.internal.document.schema.ResourceSchemas;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the translation of one rule has come to so far. Not thread-safe. */
public final class Draft {
  private final Variables variables = new Variables();
  private final Locals locals = new Locals();
  private final Set<String> notes = new LinkedHashSet<>();
  private final ResourceSchemas schemas;
  private final Limits limits;
  private final Optional<String> namespace;
  private final Reads reads;

  /** Takes the type of the matched resources, and the namespace of a namespaced policy. */
  public Draft(ResourceSchemas schemas, Limits limits, Type object, Optional<String> namespace) {
    this.schemas = schemas;
    this.limits = limits;
    this.namespace = namespace;
    this.reads = Reads.of(object, Type.of(schemas.typeOf("v1", "Pod")));
  }

  /** Returns the type of a resource, of which at least the metadata are known. */
  public static Type resourceType(FieldType schema, ResourceSchemas schemas) {
    if (!schema.isUnknown()) {
      return Type.of(schema);
    }
    Map<String, FieldType> common = new LinkedHashMap<>();
    for (String name : List.of("apiVersion", "kind", "metadata")) {
      common.put(name, schemas.typeOf("v1", "Pod").field(name).orElseThrow());
    }
    return Type.of(FieldType.structOf(common));
  }

  public Variables variables() {
    return variables;
  }

  public Locals locals() {
    return locals;
  }

  public ResourceSchemas schemas() {
    return schemas;
  }

  public Limits limits() {
    return limits;
  }

  public Optional<String> namespace() {
    return namespace;
  }

  public Reads reads() {
    return reads;
  }

  /** Returns what the report has to say about the converted rule. It may be added to. */
  public Set<String> notes() {
    return notes;
  }
}
