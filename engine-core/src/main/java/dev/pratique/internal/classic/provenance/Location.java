package dev.pratique.internal.classic.provenance;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.classic.offence.Offences;
import dev.pratique.internal.value.json.Json;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a value stands below a variable that holds the resource or a part of it. Immutable. */
public final class Location {
  private final @Nullable Location parent;
  private final String step;
  private final JsonNode value;

  private Location(@Nullable Location parent, String step, JsonNode value) {
    this.parent = parent;
    this.step = step;
    this.value = value;
  }

  static Location of(String variable, JsonNode value) {
    return new Location(null, variable, value);
  }

  Location child(String key, JsonNode child) {
    return new Location(this, key, child);
  }

  @Nullable Location parent() {
    return parent;
  }

  /** Returns the value of the variable. */
  public JsonNode root() {
    return parent == null ? value : parent.root();
  }

  /** Returns the JSON Pointer within the variable. */
  public String pointer() {
    return parent == null ? "" : Json.pointer(parent.pointer(), step);
  }

  /** Returns whether it lies in the element of a loop, which need not be a part of the resource. */
  public boolean isInElement() {
    return parent == null ? step.startsWith("element") : parent.isInElement();
  }

  /** Adds it, and each location that it lies below. */
  public void addWithHoldersTo(Set<Location> locations) {
    if (locations.add(this) && parent != null) {
      parent.addWithHoldersTo(locations);
    }
  }

  /** Returns the view for offences that lie here. */
  public Offences in(Offences offences) {
    if (parent == null) {
      return offences.at(step);
    }
    return parent.value.isArray()
        ? parent.in(offences).atElement(value)
        : parent.in(offences).at(step);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Location it
        && step.equals(it.step)
        && Objects.equals(parent, it.parent);
  }

  @Override
  public int hashCode() {
    return 31 * Objects.hashCode(parent) + step.hashCode();
  }
}
