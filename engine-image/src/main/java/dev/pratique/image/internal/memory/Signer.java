package dev.pratique.image.internal.memory;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.registry.Descriptor;
import dev.pratique.image.internal.registry.Repository;

/** Attaches signatures in one format. Thread-safe. */
public interface Signer {
  /** An image to be signed, and the annotations that the signature is to carry. */
  record Order(Repository repository, Descriptor image, JsonNode annotations) {}

  void sign(Order order);

  void attest(Order order, String type, JsonNode predicate);

  /** Returns, in PEM, what a policy names to trust this signer. */
  String trustAnchor();

  /** Returns the same signer, writing Sigstore bundles. */
  Signer withBundles();
}
