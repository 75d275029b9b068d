package dev.pratique.internal.classic.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.document.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One entry of {@code verifyImages}.
 *
 * @param image the deprecated form of {@code imageReferences}
 * @param type {@code Cosign}, {@code SigstoreBundle} or {@code Notary}; the first if left out
 * @param annotations a map that the signature has to hold
 * @param deny the conditions of {@code validate.deny}
 * @param denyMessage {@code validate.message}
 */
public record ImageCheckSpec(
    Field source,
    Field image,
    TextList imageReferences,
    TextList skipImageReferences,
    Field type,
    Field failureAction,
    boolean mutatesDigest,
    boolean verifiesDigest,
    boolean isRequired,
    boolean usesCache,
    boolean usesCosignOci11,
    Field repository,
    RegistryCredentialsSpec credentials,
    Field annotations,
    List<AttestorSet> attestors,
    List<Attestation> attestations,
    DeprecatedSigner deprecatedSigner,
    Optional<ConditionBlock> deny,
    Field denyMessage) {

  /**
   * A signed statement that the image has to have.
   *
   * @param name the variable by which later conditions read it
   * @param predicateType the deprecated form of {@code type}
   * @param conditions blocks that all have to hold for its predicate
   */
  public record Attestation(
      Field source,
      Field name,
      Field type,
      Field predicateType,
      List<AttestorSet> attestors,
      Field conditionList,
      List<ConditionBlock> conditions) {
    private static Attestation read(Field entry) {
      Field conditions = entry.get("conditions");
      return new Attestation(
          entry,
          entry.get("name"),
          entry.get("type"),
          entry.get("predicateType"),
          AttestorSet.readAll(entry),
          conditions,
          Fields.each(conditions, ConditionBlock::read));
    }
  }

  /** The fields by which an entry named its one signer before there were {@code attestors}. */
  public record DeprecatedSigner(
      Field key, Field roots, Field subject, Field issuer, Field additionalExtensions) {}

  static ImageCheckSpec read(Field entry) {
    Field validate = entry.get("validate");
    return new ImageCheckSpec(
        entry,
        entry.get("image"),
        new TextList(entry.get("imageReferences")),
        new TextList(entry.get("skipImageReferences")),
        entry.get("type"),
        entry.get("failureAction"),
        entry.get("mutateDigest").booleanOr(true),
        entry.get("verifyDigest").booleanOr(true),
        entry.get("required").booleanOr(true),
        entry.get("useCache").booleanOr(true),
        entry.get("cosignOCI11").booleanOr(false),
        entry.get("repository"),
        RegistryCredentialsSpec.read(entry),
        entry.get("annotations"),
        AttestorSet.readAll(entry),
        Fields.each(entry.get("attestations"), Attestation::read),
        new DeprecatedSigner(
            entry.get("key"),
            entry.get("roots"),
            entry.get("subject"),
            entry.get("issuer"),
            entry.get("additionalExtensions")),
        Fields.ifPresent(validate.get("deny"), deny -> ConditionBlock.read(deny.get("conditions"))),
        validate.get("message"));
  }

  /** Reads the entry anew from its tree with the variables substituted. */
  public ImageCheckSpec rewritten(JsonNode entry) {
    return read(source.rewritten(entry));
  }

  /** Returns the patterns of the images that it is about, from both fields. */
  public List<String> references() {
    List<String> references = new ArrayList<>(imageReferences.values());
    if (image.hasContent()) {
      references.add(image.text());
    }
    return references;
  }
}
