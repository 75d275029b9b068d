package dev.pratique.image.internal.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.image.internal.crypto.Documents;
import dev.pratique.image.internal.registry.Archives;
import dev.pratique.image.internal.sigstore.MessageSignature;
import dev.pratique.image.internal.sigstore.SignedEntity;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.List;

/** The annotations in which {@code kubectl sigstore} keeps a manifest and its signatures. */
record ManifestAnnotations(JsonNode annotations, String domain) {
  static final String DEFAULT_DOMAIN = "cosign.sigstore.dev";

  private static final int MAX_SIGNATURES = 32;
  private static final List<String> NAMES =
      List.of("message", "signature", "certificate", "bundle", "resourceBundleRef");

  /** Returns whether a field, named by its dotted path, is one of these annotations. */
  boolean isOwn(String path) {
    String prefix = "metadata.annotations." + domain + "/";
    return path.startsWith(prefix)
        && NAMES.stream().anyMatch(name -> path.startsWith(name, prefix.length()));
  }

  String get(String name) {
    return Json.text(annotations, domain + "/" + name);
  }

  /** Returns what was signed: YAML, or an archive of it. */
  byte[] message() {
    return unpacked("message");
  }

  /** Returns what follows the names of each signature's annotations: nothing, {@code _1}, ... */
  List<String> signatureSuffixes() {
    List<String> suffixes = new ArrayList<>();
    for (String suffix = "";
        !get("signature" + suffix).isEmpty() && suffixes.size() < MAX_SIGNATURES;
        suffix = "_" + suffixes.size()) {
      suffixes.add(suffix);
    }
    return suffixes;
  }

  SignedEntity signature(String suffix, byte[] message) {
    return SignedEntity.ofCosign(
        new MessageSignature(message, Documents.base64(get("signature" + suffix), "the signature")),
        new String(unpacked("certificate" + suffix), UTF_8),
        "",
        new String(unpacked("bundle" + suffix), UTF_8),
        "");
  }

  private byte[] unpacked(String name) {
    return Archives.gunzip(Documents.base64(get(name), "the annotation " + domain + "/" + name));
  }
}
