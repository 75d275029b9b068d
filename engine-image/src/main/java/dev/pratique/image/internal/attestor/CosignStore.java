package dev.pratique.image.internal.attestor;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.google.common.base.Ascii;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.registry.Descriptor;
import dev.pratique.image.internal.registry.OciManifest;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.internal.sigstore.Bundles;
import dev.pratique.image.internal.sigstore.DsseEnvelope;
import dev.pratique.image.internal.sigstore.MessageSignature;
import dev.pratique.image.internal.sigstore.SignedEntity;
import dev.pratique.internal.value.json.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where cosign's signatures and attestations are looked for.
 *
 * @param repository the repository that holds them; null for the image's own
 */
public record CosignStore(Set<Layout> layouts, @Nullable Repository repository, String tagPrefix) {
  public static final String SIGNATURE = "dev.cosignproject.cosign/signature";
  public static final String CERTIFICATE = "dev.sigstore.cosign/certificate";
  public static final String LOG_ENTRY = "dev.sigstore.cosign/bundle";
  public static final String PREDICATE_TYPE = "predicateType";

  private static final String CHAIN = "dev.sigstore.cosign/chain";
  private static final String TIMESTAMP = "dev.sigstore.cosign/rfc3161timestamp";
  private static final String BUNDLE_PREDICATE_TYPE = "dev.sigstore.bundle.predicateType";

  /** How signatures are attached to an image. */
  public enum Layout {
    /** Layers under a tag made from the digest. */
    TAG,
    /** The same layers in a referrer. */
    REFERRER,
    /** A Sigstore bundle in a referrer. */
    BUNDLE
  }

  /**
   * A layer that may hold a signature.
   *
   * @param claimedType the predicate type that its unsigned annotations give; may be empty
   * @param created when its manifest says that it was made
   */
  record Candidate(
      Repository repository,
      Descriptor layer,
      Layout layout,
      String claimedType,
      Optional<Instant> created) {
    /** Names it in an explanation. */
    String name() {
      String signature = layer.annotation(SIGNATURE);
      // Signatures under a tag share their payload, and with that their layer's digest.
      return layout.name().toLowerCase(Locale.ROOT)
          + " "
          + Ascii.truncate(
              signature.isEmpty() ? Json.text(layer.json(), "digest") : signature, 22, "...");
    }

    SignedEntity parse(byte[] content, Digest image, boolean attestation) {
      if (layout == Layout.BUNDLE) {
        return Bundles.parse(content, image);
      }
      return SignedEntity.ofCosign(
          attestation
              ? DsseEnvelope.parse(content)
              : new MessageSignature(
                  content, Documents.base64(layer.annotation(SIGNATURE), "the signature")),
          layer.annotation(CERTIFICATE),
          layer.annotation(CHAIN),
          layer.annotation(LOG_ENTRY),
          layer.annotation(TIMESTAMP));
    }
  }

  /** Returns the tag for an image's signatures ({@code sig}) or attestations ({@code att}). */
  public static String tag(Digest image, String suffix) {
    return image.hash().ociName() + "-" + image.hex() + "." + suffix;
  }

  boolean hasOnlyBundles() {
    return layouts.equals(Set.of(Layout.BUNDLE));
  }

  List<Candidate> find(RegistryReader registry, Repository own, Digest image, String suffix) {
    Repository source = repository == null ? own : repository;
    List<Candidate> found = new ArrayList<>();
    if (layouts.contains(Layout.TAG)) {
      registry
          .findTag(source, tagPrefix + tag(image, suffix))
          .ifPresent(manifest -> add(found, source, manifest, Layout.TAG));
    }
    if (layouts.contains(Layout.REFERRER)) {
      String type = "application/vnd.dev.cosign.artifact." + suffix + ".v1+json";
      registry
          .referrers(source, image, type::equals)
          .forEach(manifest -> add(found, source, manifest, Layout.REFERRER));
    }
    if (layouts.contains(Layout.BUNDLE)) {
      registry
          .referrers(source, image, type -> type.startsWith(Bundles.MEDIA_TYPE_PREFIX))
          .forEach(manifest -> add(found, source, manifest, Layout.BUNDLE));
    }
    if (found.size() > RegistryReader.MAX_SIGNATURES) {
      throw rejected(
          "maximum number of signatures on an image is "
              + RegistryReader.MAX_SIGNATURES
              + ", found "
              + found.size());
    }
    return found;
  }

  private static void add(
      List<Candidate> found, Repository source, OciManifest manifest, Layout layout) {
    for (Descriptor layer : manifest.layers()) {
      String claimedType =
          layout == Layout.BUNDLE
              ? Json.text(manifest.json().path("annotations"), BUNDLE_PREDICATE_TYPE)
              : layer.annotation(PREDICATE_TYPE);
      found.add(
          new Candidate(
              source,
              layer,
              layout,
              claimedType,
              layout == Layout.TAG ? Optional.empty() : manifest.created()));
    }
  }
}
