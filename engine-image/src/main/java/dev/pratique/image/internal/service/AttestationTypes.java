package dev.pratique.image.internal.service;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.json.Json;
import java.util.Map;

/** Reads the type of an ImageValidatingPolicy's attestation. */
final class AttestationTypes {
  /** What {@code cosign attest --type} takes in place of a URI. */
  private static final Map<String, String> SHORT_NAMES =
      Map.of(
          "custom", "https://cosign.sigstore.dev/attestation/v1",
          "slsaprovenance", "https://slsa.dev/provenance/v0.2",
          "slsaprovenance02", "https://slsa.dev/provenance/v0.2",
          "slsaprovenance1", "https://slsa.dev/provenance/v1",
          "spdx", "https://spdx.dev/Document",
          "spdxjson", "https://spdx.dev/Document",
          "cyclonedx", "https://cyclonedx.org/bom",
          "link", "https://in-toto.io/Link/v1",
          "vuln", "https://cosign.sigstore.dev/attestation/vuln/v1",
          "openvex", "https://openvex.dev/ns");

  private AttestationTypes() {}

  static String of(JsonNode attestation) {
    boolean isReferrer = attestation.hasNonNull("referrer");
    String type = Json.text(attestation.path(isReferrer ? "referrer" : "intoto"), "type");
    if (type.isEmpty()) {
      throw new EvaluationException(
          "attestation " + Json.text(attestation, "name") + " has no type");
    }
    return isReferrer ? type : SHORT_NAMES.getOrDefault(type, type);
  }
}
