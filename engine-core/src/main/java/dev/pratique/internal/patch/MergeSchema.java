package dev.pratique.internal.patch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How the value at one place in a resource merges, by strategic merge and by server-side apply.
 * Unless it says otherwise, a map merges field by field and a list is one value. Immutable.
 */
public final class MergeSchema {
  /** Says nothing, as for a custom resource. */
  public static final MergeSchema NONE = new MergeSchema(Map.of(), Set.of(), List.of());

  private final Map<String, MergeSchema> fields;
  private final List<String> keys;
  private final boolean merged;
  private final boolean keyed;
  private final boolean set;
  private final boolean atomic;
  private final MergeSchema element;

  MergeSchema(Map<String, MergeSchema> fields, Set<String> traits, List<String> keys) {
    this.fields = fields;
    this.keys = keys;
    this.merged = traits.contains("merged");
    this.keyed = traits.contains("keyed");
    this.set = traits.contains("set");
    this.atomic = traits.contains("atomic");
    Set<String> ofElements = traits.contains("atomic-elements") ? Set.of("atomic") : Set.of();
    this.element = merged || keyed || set ? new MergeSchema(fields, ofElements, List.of()) : this;
  }

  /**
   * Returns the schema of a kind of Kubernetes itself, or else {@link #NONE}. A version that is not
   * served any more gets the schema of one that is.
   */
  public static MergeSchema of(String apiVersion, String kind) {
    return kind.isEmpty() ? NONE : MergeSchemaTable.INSTANCE.find(apiVersion, kind);
  }

  /** Returns the schema for the {@code apiVersion} and {@code kind} that a resource states. */
  public static MergeSchema of(JsonNode resource) {
    return of(Json.text(resource, "apiVersion"), Json.text(resource, "kind"));
  }

  /** Returns whether anything is known about the fields of this map. */
  public boolean isKnown() {
    return !fields.isEmpty();
  }

  /** Returns the schema of a field of this map. */
  public MergeSchema field(String name) {
    return fields.getOrDefault(name, NONE);
  }

  /** Returns the schema of the elements of this list. */
  public MergeSchema element() {
    return element;
  }

  /**
   * Returns the fields by which server-side apply tells the elements of this list apart, if any.
   */
  public List<String> listKeys() {
    return keyed ? keys : List.of();
  }

  /** Returns whether server-side apply takes this list for a set. */
  public boolean isSet() {
    return set;
  }

  /** Returns whether server-side apply takes this map for one value. */
  public boolean isAtomic() {
    return atomic;
  }

  /** Returns whether a strategic merge adds to this list, where it would replace another. */
  public boolean isMerged() {
    return merged;
  }

  /** Returns the keys of a merged list; none if it holds scalars. */
  public List<String> mergeKeys() {
    return keys;
  }
}
