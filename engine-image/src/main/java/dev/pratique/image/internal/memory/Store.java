package dev.pratique.image.internal.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.registry.Descriptor;
import dev.pratique.image.internal.registry.OciManifest;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.image.spi.RegistryRequest;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The content of in-memory registries. Thread-safe. */
public final class Store {
  /** One layer of an artifact. */
  record Layer(String mediaType, String content, Map<String, String> annotations) {}

  private record Address(Repository repository, RegistryRequest.Kind kind, String reference) {}

  private final Map<Address, byte[]> content = new HashMap<>();
  private int imagesPushed;

  public synchronized RegistryReply fetch(RegistryRequest request) {
    Repository repository = new Repository(request.registry(), request.repository());
    byte[] found = content.get(new Address(repository, request.kind(), request.reference()));
    return found == null
        ? RegistryReply.absent(request + " is not in the in-memory registry")
        : RegistryReply.found(found.clone());
  }

  /** Stores an image that differs from all before it, and points the tag at it. */
  public synchronized Digest push(ImageReference image, byte[] config) {
    Repository repository = Repository.of(image);
    ObjectNode manifest = manifest(repository, "application/vnd.oci.image.config.v1+json", config);
    addLayer(
        repository,
        manifest,
        new Layer("application/vnd.oci.image.layer.v1.tar", "layer " + ++imagesPushed, Map.of()));
    return putManifest(repository, manifest, image.tag());
  }

  /** Returns the descriptor of an image, which has to be there. */
  public synchronized Descriptor describe(ImageReference image) {
    String reference = image.digest().isEmpty() ? image.tag() : image.digest();
    byte[] manifest =
        content.get(new Address(Repository.of(image), RegistryRequest.Kind.MANIFEST, reference));
    if (manifest == null) {
      throw new IllegalArgumentException(image + " has not been pushed");
    }
    return new Descriptor(descriptor(OciManifest.MANIFEST, manifest));
  }

  /** Adds a layer to the manifest under a tag, as cosign does. */
  synchronized void append(Repository repository, String tag, Layer layer) {
    ObjectNode manifest =
        read(new Address(repository, RegistryRequest.Kind.MANIFEST, tag))
            .orElseGet(() -> emptyManifest(repository));
    addLayer(repository, manifest, layer);
    putManifest(repository, manifest, tag);
  }

  /** Stores a referrer, and returns its descriptor. */
  synchronized Descriptor attach(
      Repository repository, Descriptor subject, String artifactType, Layer layer) {
    ObjectNode manifest = emptyManifest(repository).put("artifactType", artifactType);
    manifest.set("subject", subject.json());
    addLayer(repository, manifest, layer);
    putManifest(repository, manifest, "");
    ObjectNode descriptor = descriptor(OciManifest.MANIFEST, JsonText.bytes(manifest));
    Address list =
        new Address(repository, RegistryRequest.Kind.REFERRERS, subject.digest().toString());
    ObjectNode index =
        read(list)
            .orElseGet(
                () -> Json.object().put("schemaVersion", 2).put("mediaType", OciManifest.INDEX));
    ((ArrayNode) index.withArray("manifests"))
        .add(descriptor.deepCopy().put("artifactType", artifactType));
    content.put(list, JsonText.bytes(index));
    return new Descriptor(descriptor);
  }

  private Optional<ObjectNode> read(Address address) {
    return Optional.ofNullable(content.get(address))
        .map(bytes -> (ObjectNode) Documents.object(bytes, "the manifest"));
  }

  private ObjectNode emptyManifest(Repository repository) {
    return manifest(repository, OciManifest.EMPTY, "{}".getBytes(UTF_8));
  }

  private ObjectNode manifest(Repository repository, String configType, byte[] config) {
    ObjectNode manifest =
        Json.object().put("schemaVersion", 2).put("mediaType", OciManifest.MANIFEST);
    manifest.set("config", putBlob(repository, configType, config));
    manifest.putArray("layers");
    return manifest;
  }

  private void addLayer(Repository repository, ObjectNode manifest, Layer layer) {
    ObjectNode descriptor = putBlob(repository, layer.mediaType, layer.content.getBytes(UTF_8));
    if (!layer.annotations.isEmpty()) {
      layer.annotations.forEach(descriptor.putObject("annotations")::put);
    }
    ((ArrayNode) manifest.get("layers")).add(descriptor);
  }

  private ObjectNode putBlob(Repository repository, String mediaType, byte[] blob) {
    content.put(
        new Address(repository, RegistryRequest.Kind.BLOB, Digest.of(blob).toString()), blob);
    return descriptor(mediaType, blob);
  }

  private Digest putManifest(Repository repository, JsonNode manifest, String tag) {
    byte[] bytes = JsonText.bytes(manifest);
    Digest digest = Digest.of(bytes);
    content.put(new Address(repository, RegistryRequest.Kind.MANIFEST, digest.toString()), bytes);
    if (!tag.isEmpty()) {
      content.put(new Address(repository, RegistryRequest.Kind.MANIFEST, tag), bytes);
    }
    return digest;
  }

  private static ObjectNode descriptor(String mediaType, byte[] bytes) {
    return Json.object()
        .put("mediaType", mediaType)
        .put("digest", Digest.of(bytes).toString())
        .put("size", bytes.length);
  }
}
