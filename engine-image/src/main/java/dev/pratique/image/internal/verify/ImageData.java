package dev.pratique.image.internal.verify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.host.Requester;
import dev.pratique.image.internal.registry.OciManifest;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;

/**
 * An image's manifest and configuration.
 *
 * @param top what the reference names: an index, or the same as {@code platform}
 */
public record ImageData(
    Repository repository, OciManifest top, OciManifest platform, JsonNode config) {
  public static ImageData fetch(ImageVerifier verifier, ImageReference image, Requester requester) {
    return verifier.read(
        image,
        requester,
        ImageData.class,
        sources -> {
          RegistryReader registry = sources.registry();
          Repository repository = Repository.of(image);
          OciManifest top = registry.manifest(image);
          OciManifest platform = registry.platformImage(repository, top);
          byte[] config = registry.blob(repository, platform.config());
          return new ImageData(
              repository, top, platform, Documents.value(config, "the image's configuration"));
        });
  }

  /** Returns the repository's host as Kyverno shows it. */
  public String registry() {
    return repository.registry().equals(Repository.DOCKER_HUB)
        ? Repository.DOCKER_HUB_HOST
        : repository.registry();
  }

  /** Returns a new object with the fields that both policy dialects have. */
  public ObjectNode commonFields(String written, ImageReference image) {
    return Json.object()
        .put("image", written)
        .put("registry", registry())
        .put("repository", repository.name())
        .put("identifier", image.digest().isEmpty() ? image.tag() : image.digest())
        .set("manifest", platform.json());
  }
}
