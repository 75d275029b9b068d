package dev.pratique.image.internal.manifests;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.Manifests;
import dev.pratique.image.internal.attestor.Annotations;
import dev.pratique.image.internal.crypto.ImageException;
import dev.pratique.image.internal.host.RegistryAccess;
import dev.pratique.image.internal.host.Requester;
import dev.pratique.image.internal.verify.ImageVerifier;
import dev.pratique.internal.extension.Outcome;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.value.budget.AbortException;
import dev.pratique.internal.value.budget.EvaluationException;
import dev.pratique.internal.value.go.GoText;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.wildcard.Wildcard;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds one resource against what single attestors signed. Not thread-safe. */
final class ManifestComparison {
  private final ImageVerifier verifier;
  private final RuleContext context;
  private final IgnoredFields ignored;
  private final ManifestAnnotations annotations;
  private final String repository;

  ManifestComparison(
      ImageVerifier verifier,
      RuleContext context,
      IgnoredFields ignored,
      String domain,
      String repository) {
    this.verifier = verifier;
    this.context = context;
    this.ignored = ignored;
    this.annotations =
        new ManifestAnnotations(context.resource().path("metadata").path("annotations"), domain);
    this.repository = repository;
  }

  Outcome.Single judge(ManifestSigner signer) {

    String prefix = signer.path() + ": ";
    if (!Annotations.areAmong(signer.entry().annotations().json(), annotations.annotations())) {
      return Outcome.error(
          "annotations mismatch: the resource lacks " + signer.entry().annotations().json());
    }
    String image =
        Stream.of(
                signer.entry().repository().text(),
                repository,
                annotations.get("resourceBundleRef"))
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse("");
    if (image.isEmpty() && annotations.get("message").isEmpty()) {
      return Outcome.fail(prefix + "YAML manifest not found for this resource: message not found");
    }
    if (image.isEmpty() && annotations.signatureSuffixes().isEmpty()) {
      return Outcome.fail(prefix + "failed to verify signature: signature not found");
    }
    try {
      return compare(signed(signer, image), prefix);
    } catch (ImageException | EvaluationException | AbortException e) {
      // Kyverno makes a wrong signature an error, and not a failure.
      return Outcome.error(prefix + "failed to verify signature: " + e.getMessage());
    }
  }

  private ManifestSigner.Signed signed(ManifestSigner signer, String image) {
    String defaultRegistry = context.environment().settings().defaultRegistry();
    return verifier.read(
        List.of(signer.entry().source().json(), image.isEmpty() ? annotations : image),
        Requester.of(
            RegistryAccess.of(context.rule().policy().namespace(), MissingNode.getInstance()),
            context.environment()),
        ManifestSigner.Signed.class,
        sources ->
            image.isEmpty()
                ? signer.verifyAnnotations(annotations, sources)
                : signer.verifyImage(ImageReference.parse(image, defaultRegistry), sources));
  }

  private Outcome.Single compare(ManifestSigner.Signed signed, String prefix) {
    JsonNode resource = context.resource();
    List<Wildcard> fields = ignored.of(resource);
    Optional<List<ObjectNode>> closest =
        documents(signed).stream()
            .filter(document -> Json.text(document, "kind").equals(Json.text(resource, "kind")))
            .map(
                document ->
                    Differences.between(
                        document,
                        resource,
                        path -> annotations.isOwn(path) || Wildcard.anyMatches(fields, path),
                        context.environment().budget()))
            .min(Comparator.comparingInt(List::size));
    if (closest.isEmpty()) {
      return Outcome.fail(prefix + "YAML manifest not found for this resource");
    }
    if (closest.get().isEmpty()) {
      return Outcome.pass("singed by a valid signer: " + signed.name());
    }
    ObjectNode diff = Json.object();
    diff.putArray("items").addAll(closest.get());
    return Outcome.fail(prefix + "failed to verify signature. diff found; " + GoText.json(diff));
  }

  // An archive may hold other files too; what is no YAML signs no resource.
  private List<JsonNode> documents(ManifestSigner.Signed signed) {
    List<JsonNode> documents = new ArrayList<>();
    for (byte[] file : signed.files()) {
      Manifests.stream("the signed manifest", new ByteArrayInputStream(file))
          .read(
              context.environment().settings().limits(),
              manifest -> documents.add(manifest.tree()),
              problem -> {});
    }
    return documents;
  }
}
