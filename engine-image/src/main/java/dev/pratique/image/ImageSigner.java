package dev.pratique.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.memory.Signer;
import dev.pratique.image.internal.memory.Store;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import java.util.Map;

/**
 * Signs the images in an {@link InMemoryRegistry}. Immutable: each {@code with} method returns a
 * copy with the same key. An image that was not pushed is an {@link IllegalArgumentException}.
 */
public final class ImageSigner {
  private final Store store;
  private final Signer signer;
  private final Map<String, String> annotations;

  ImageSigner(Store store, Signer signer, Map<String, String> annotations) {
    this.store = store;
    this.signer = signer;
    this.annotations = annotations;
  }

  /** Returns the PEM for a policy: the public key, or for a Notary signer the certificate. */
  public String pem() {
    return signer.trustAnchor();
  }

  /** Signs with these annotations, as {@code cosign sign -a} does. */
  public ImageSigner withAnnotations(Map<String, String> pairs) {
    return new ImageSigner(store, signer, Map.copyOf(pairs));
  }

  /**
   * Writes Sigstore bundles, as cosign 3 does, in place of {@code .sig} and {@code .att} tags.
   *
   * @throws IllegalStateException for a Notary signer
   */
  public ImageSigner withBundles() {
    return new ImageSigner(store, signer.withBundles(), annotations);
  }

  /** Signs the image that a tag or digest names now. */
  public void sign(String image) {
    signer.sign(order(image));
  }

  /** Attaches a signed attestation, whose predicate is given as JSON. */
  public void attest(String image, String type, String predicate) {
    signer.attest(order(image), requireNonNull(type), json(predicate));
  }

  static ImageReference reference(String image) {
    try {
      return ImageReference.parse(image, Repository.DOCKER_HUB);
    } catch (EvaluationException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  static JsonNode json(String text) {
    try {
      return Documents.value(text.getBytes(UTF_8), "the text");
    } catch (ImageException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  private Signer.Order order(String image) {
    ImageReference name = reference(image);
    ObjectNode pairs = Json.object();
    annotations.forEach(pairs::put);
    return new Signer.Order(Repository.of(name), store.describe(name), pairs);
  }
}
