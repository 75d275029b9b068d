package dev.pratique.offline.internal.file;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.Manifest;
import dev.pratique.Manifests;
import dev.pratique.Position;
import dev.pratique.internal.document.Field;
import java.util.List;

/** A part of a document that stands for a document of its own, and keeps its positions. */
public record Fragment(Field field) implements Manifest {
  @Override
  public JsonNode tree() {
    return field.json();
  }

  @Override
  public Position positionOf(String pointer) {
    return field.manifest().positionOf(field.pointer() + pointer);
  }

  public Manifests asManifests() {
    return Manifests.trees(List.of(this));
  }
}
