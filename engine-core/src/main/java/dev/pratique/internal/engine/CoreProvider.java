package dev.pratique.internal.engine;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.AdmissionWebhook;
import dev.pratique.EvaluationMode;
import dev.pratique.InvalidInputException;
import dev.pratique.Manifest;
import dev.pratique.Operation;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.Position;
import dev.pratique.Request;
import dev.pratique.RequestExclusions;
import dev.pratique.internal.document.Code;
import dev.pratique.internal.document.Problem;
import dev.pratique.internal.document.input.ManifestReader;
import dev.pratique.internal.document.input.ManifestSources;
import dev.pratique.internal.document.input.ResourceLists;
import dev.pratique.internal.evaluation.admission.ExclusionLists;
import dev.pratique.internal.evaluation.admission.ReviewReader;
import dev.pratique.internal.evaluation.admission.WebhookBuilder;
import dev.pratique.internal.extension.request.ResourceRequest;
import dev.pratique.internal.provider.ManifestFactory;
import dev.pratique.internal.provider.Provider;
import dev.pratique.internal.value.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Found by the API with {@link ServiceLoader}. */
public final class CoreProvider implements Provider {
  private static final JsonNode NO_ENVELOPE = MissingNode.getInstance();

  /**
   * engine-cel cannot be a module, and build tools put engine-testkit on the class path. Both need
   * the internal packages, which a descriptor cannot export to the class path alone.
   */
  public CoreProvider() {
    Module core = CoreProvider.class.getModule();
    if (core.isNamed()) {
      core.getPackages()
          .forEach(name -> core.addExports(name, core.getClassLoader().getUnnamedModule()));
    }
  }

  @Override
  public PolicyEngine.Builder newEngineBuilder() {
    return new EngineBuilder();
  }

  @Override
  public AdmissionWebhook.Builder newWebhookBuilder(Supplier<PolicySet> policies) {
    return new WebhookBuilder(policies);
  }

  @Override
  public RequestExclusions noExclusions() {
    return ExclusionLists.NONE;
  }

  @Override
  public ManifestFactory manifests() {
    return new ManifestSources();
  }

  @Override
  public Request request(
      Operation operation, @Nullable Object resource, @Nullable Object oldResource) {
    Object main = resource != null ? resource : requireNonNull(oldResource);
    Optional<Manifest> manifest =
        main instanceof JsonNode ? Optional.empty() : Optional.of(ManifestReader.single(main));
    JsonNode tree = manifest.isPresent() ? manifest.get().tree() : (JsonNode) main;
    JsonNode oldTree = resource == null ? tree : oldResource == null ? null : tree(oldResource);
    requireOneResource(tree, manifest);
    return new ResourceRequest(
        operation,
        resource == null ? null : tree,
        oldTree,
        manifest,
        NO_ENVELOPE,
        Optional.empty(),
        null,
        null,
        EvaluationMode.KUBERNETES);
  }

  @Override
  public Request payloadRequest(Object document, EvaluationMode mode) {
    Manifest manifest = ManifestReader.whole(document);
    return new ResourceRequest(
        Operation.CREATE,
        manifest.tree(),
        null,
        Optional.of(manifest),
        NO_ENVELOPE,
        Optional.empty(),
        null,
        null,
        mode);
  }

  @Override
  public Request reviewRequest(Object admissionReview) {
    return ReviewReader.request(tree(admissionReview));
  }

  /** No rule would match anything else, and so it would pass unchecked. */
  private static void requireOneResource(JsonNode tree, Optional<Manifest> manifest) {
    String kind = Json.text(tree, "kind");
    if (kind.isEmpty()) {
      throw invalid(
          manifest,
          Code.MISSING_FIELD,
          "the resource has no `kind`",
          "give it `apiVersion` and `kind`, or check it as a JSON payload");
    }
    if (ResourceLists.isList(tree)) {
      throw invalid(
          manifest,
          Code.INVALID_VALUE,
          "`" + kind + "` is a list of resources",
          "read it with `Manifests`, and make a request of each item");
    }
  }

  private static InvalidInputException invalid(
      Optional<Manifest> manifest, Code code, String message, String help) {
    Position position = manifest.map(Manifest::position).orElse(Position.of("<tree>", 0, 0));
    return new InvalidInputException(List.of(Problem.error(code, position, message, help)));
  }

  private static JsonNode tree(Object resource) {
    return resource instanceof JsonNode tree ? tree : ManifestReader.single(resource).tree();
  }
}
