package dev.pratique.image.internal.registry;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.internal.value.json.Json;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;

/** An image manifest or an index, of OCI's or Docker's kind. */
public record OciManifest(Digest digest, JsonNode json) {
  public static final String MANIFEST = "application/vnd.oci.image.manifest.v1+json";
  public static final String INDEX = "application/vnd.oci.image.index.v1+json";
  public static final String EMPTY = "application/vnd.oci.empty.v1+json";

  private static final int MAX_DESCRIPTORS = 10_000;

  public boolean isIndex() {
    return json.has("manifests");
  }

  public List<Descriptor> layers() {
    return descriptors(json, "layers");
  }

  public Descriptor onlyLayer() {
    List<Descriptor> layers = layers();
    if (layers.size() != 1) {
      throw rejected("referrer " + digest + " has " + layers.size() + " layers instead of one");
    }
    return layers.get(0);
  }

  public List<Descriptor> manifests() {
    return descriptors(json, "manifests");
  }

  public Descriptor config() {
    return new Descriptor(json.path("config"));
  }

  /** Returns the artifact type, for which older artifacts use the media type of the config. */
  public String artifactType() {
    String type = Json.text(json, "artifactType");
    return type.isEmpty() ? config().mediaType() : type;
  }

  /** Returns when its annotation, which nobody signed, says that it was made. */
  public Optional<Instant> created() {
    try {
      return Optional.of(
          OffsetDateTime.parse(
                  Json.text(json.path("annotations"), "org.opencontainers.image.created"))
              .toInstant());
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  public boolean refersTo(Digest subject) {
    return Json.text(json.path("subject"), "digest").equals(subject.toString());
  }

  static List<Descriptor> descriptors(JsonNode parent, String field) {
    return Documents.list(parent, field, MAX_DESCRIPTORS).stream().map(Descriptor::new).toList();
  }
}
