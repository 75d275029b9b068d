package dev.pratique.image.internal.manifests;

import static dev.pratique.image.internal.crypto.ImageException.rejected;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Suppliers;
import dev.pratique.image.internal.attestor.Attestors;
import dev.pratique.image.internal.attestor.CosignAttestor;
import dev.pratique.image.internal.attestor.CosignStore;
import dev.pratique.image.internal.attestor.CosignTrust;
import dev.pratique.image.internal.attestor.VerificationSources;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.registry.Archives;
import dev.pratique.image.internal.registry.Descriptor;
import dev.pratique.image.internal.registry.OciManifest;
import dev.pratique.image.internal.registry.RegistryReader;
import dev.pratique.image.internal.registry.Repository;
import dev.pratique.image.internal.sigstore.SigningCertificate;
import dev.pratique.image.internal.sigstore.SigstoreVerifier;
import dev.pratique.internal.classic.model.AttestorSet;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One attestor of manifests. Its methods throw {@link ImageException} if it has not signed. */
final class ManifestSigner {
  private static final int MAX_LAYERS = 16;

  /**
   * What the attestor signed.
   *
   * @param name the subject of its certificate; empty for a key
   * @param files YAML texts
   */
  record Signed(String name, List<byte[]> files) {}

  private final AttestorSet.Attestor entry;
  private final String path;
  private final Supplier<CosignTrust> trust;

  ManifestSigner(String place, AttestorSet.Attestor written) {
    String kind = Attestors.kind(written);
    // Signatures by a key are not logged unless the signer asks for it.
    boolean wantsLog = written.keys().map(keys -> keys.rekor().source().isPresent()).orElse(true);
    this.entry =
        wantsLog
            ? written
            : AttestorSet.Attestor.at(
                written.source(),
                Json.with(
                    written.source().json(),
                    List.of(kind, "rekor"),
                    Json.object().put("ignoreTlog", true)));
    this.path = kind.isEmpty() ? place : place + "." + kind;
    this.trust = Suppliers.memoize(() -> Attestors.trust(entry, false));
  }

  String path() {
    return path;
  }

  AttestorSet.Attestor entry() {
    return entry;
  }

  Signed verifyAnnotations(ManifestAnnotations annotations, VerificationSources sources) {
    SigstoreVerifier verifier = trust.get().verifier(sources);
    byte[] message = annotations.message();
    List<String> suffixes = annotations.signatureSuffixes();
    ArrayNode trials = Json.array();
    for (String suffix : suffixes) {
      try {
        Optional<SigningCertificate> signer =
            verifier.verify(annotations.signature(suffix, message), sources.now()).signer();
        Optional<String> mismatch = trust.get().mismatch(signer);
        if (mismatch.isPresent()) {
          throw rejected(mismatch.get());
        }
        String name = signer.map(one -> String.join(", ", one.subjects())).orElse("");
        return new Signed(name, yamlFiles(message));
      } catch (ImageException e) {
        trials.add(
            "[publickey 1/1] [signature "
                + (trials.size() + 1)
                + "/"
                + suffixes.size()
                + "] error: "
                + e.getMessage());
      }
    }
    throw rejected(
        "verification failed for "
            + suffixes.size()
            + " signature. all trials: "
            + JsonText.write(trials));
  }

  /** Verifies an image whose layers hold the manifests. */
  Signed verifyImage(ImageReference image, VerificationSources sources) {
    RegistryReader registry = sources.registry();
    Repository repository = Repository.of(image);
    OciManifest manifest = registry.manifest(image);
    new CosignAttestor(
            trust.get(),
            new CosignStore(Set.of(CosignStore.Layout.TAG), null, ""),
            MissingNode.getInstance(),
            false)
        .verifySignature(repository, manifest.digest(), sources);
    if (manifest.layers().size() > MAX_LAYERS) {
      throw rejected(image + " has more than " + MAX_LAYERS + " layers");
    }
    List<byte[]> files = new ArrayList<>();
    for (Descriptor layer : manifest.layers()) {
      files.addAll(yamlFiles(registry.blob(repository, layer)));
    }
    return new Signed("", files);
  }

  private static List<byte[]> yamlFiles(byte[] content) {
    return Archives.files(
        Archives.gunzip(content),
        name ->
            Stream.of(".yaml", ".yml", ".json").anyMatch(name::endsWith) || !name.contains("."));
  }
}
