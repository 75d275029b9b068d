package dev.pratique.image.internal.sigstore;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.internal.value.json.Json;

/**
 * An in-toto statement about an artifact.
 *
 * @param annotations those of the subject that names the artifact
 */
public record Statement(JsonNode document, JsonNode annotations) {
  static Statement about(Digest artifact, byte[] json) {
    JsonNode document = Documents.value(json, "the in-toto statement");
    // Some versions of cosign write the field without its underscore.
    if (!Json.text(document, document.has("_type") ? "_type" : "type")
        .startsWith("https://in-toto.io/Statement/")) {
      throw rejected("the payload is not an in-toto statement");
    }
    for (JsonNode subject : Documents.list(document, "subject", Integer.MAX_VALUE)) {
      if (Json.text(subject.path("digest"), artifact.hash().ociName()).equals(artifact.hex())) {
        return new Statement(document, subject.path("annotations"));
      }
    }
    throw rejected("no matching subject digest found");
  }

  public String predicateType() {
    return Json.text(document, "predicateType");
  }
}
