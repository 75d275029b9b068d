package dev.pratique.internal.classic.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Field;
import java.util.List;

/**
 * A {@code validate.manifests}.
 *
 * @param ignoreFields a tree that lists the fields which may differ from what was signed
 */
public record ManifestsSpec(
    Field source,
    List<AttestorSet> attestors,
    Field annotationDomain,
    Field repository,
    Field ignoreFields,
    Flag dryRun)
    implements CheckSpec {
  /** Reads it anew from its tree with the variables substituted. */
  public ManifestsSpec rewritten(JsonNode manifests) {
    return read(source.rewritten(manifests));
  }

  static ManifestsSpec read(Field manifests) {
    return new ManifestsSpec(
        manifests,
        AttestorSet.readAll(manifests),
        manifests.get("annotationDomain"),
        manifests.get("repository"),
        manifests.get("ignoreFields"),
        Flag.read(manifests.get("dryRun").get("enable"), false));
  }
}
