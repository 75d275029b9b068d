package dev.pratique.image.internal.verify;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import dev.pratique.image.internal.attestor.Attestor;
import java.util.function.Supplier;

/**
 * Asks whether one attestor has signed an image, or an attestation about it.
 *
 * @param id tells it from the other checks of its plan
 * @param attestationType empty for the image's own signature
 */
public record AttestorCheck(
    String id,
    String type,
    JsonNode definition,
    String attestationType,
    Supplier<Attestor> attestor) {
  /** Keys and certificates are read once, on first use. */
  public AttestorCheck {
    attestor = Suppliers.memoize(attestor::get);
  }
}
