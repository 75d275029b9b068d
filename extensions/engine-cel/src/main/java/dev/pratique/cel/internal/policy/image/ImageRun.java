package dev.pratique.cel.internal.policy.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Explanation;
import dev.pratique.cel.internal.language.CelEnvironment;
import dev.pratique.cel.internal.language.function.Call;
import dev.pratique.cel.internal.language.function.Implementation;
import dev.pratique.cel.internal.language.function.Overloads;
import dev.pratique.cel.internal.language.value.CelException;
import dev.pratique.cel.internal.language.value.ListValue;
import dev.pratique.cel.internal.language.value.MapValue;
import dev.pratique.cel.internal.library.source.SourceLibrary;
import dev.pratique.cel.internal.policy.run.MessageStyle;
import dev.pratique.cel.internal.policy.run.Run;
import dev.pratique.internal.extension.RuleContext;
import dev.pratique.internal.extension.image.ImageSession;
import dev.pratique.internal.value.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A run with the names and functions of an ImageValidatingPolicy. Not thread-safe. */
final class ImageRun extends Run {
  private static final int DEEPEST = 4;

  private final ImageSettings policy;
  private final Map<String, JsonNode> resolvedAttestors = new HashMap<>();
  private String reference = "";
  private int depth;
  private @Nullable List<ImageUse> matched;
  private @Nullable JsonNode images;
  private @Nullable ImageSession session;

  ImageRun(RuleContext context, ImageSettings policy) {
    super(context, MessageStyle.KYVERNO);
    this.policy = policy;
  }

  /** Returns the names for {@code matchImageReferences}, which sees one image as {@code ref}. */
  static CelEnvironment forReferences(CelEnvironment names) {
    return names.withInput("ref", "string", host -> ((ImageRun) host).reference);
  }

  static CelEnvironment forValidations(CelEnvironment names) {
    return names
        .withLibrary(ImageRun::declare)
        .withInput("images", "map<string, list<string>>", host -> ((ImageRun) host).images())
        .withInput(
            "attestors", "map<string, dyn>", host -> names(((ImageRun) host).policy.attestors()))
        .withInput(
            "attestations",
            "map<string, string>",
            host -> names(((ImageRun) host).policy.attestations()));
  }

  private static void declare(String name, Overloads overloads) {
    switch (name) {
      case "verifyImageSignatures" ->
          overloads.function("string, list<dyn> -> int", function(ImageRun::verifySignatures));
      case "verifyAttestationSignatures" ->
          overloads.function(
              "string, string, list<dyn> -> int", function(ImageRun::verifyAttestations));
      case "extractPayload" ->
          overloads.function(
              "string, string -> dyn",
              function(
                  (run, call) ->
                      run.session().payload(call.string(0), run.attestation(call.string(1)))));
      case "getImageData" ->
          overloads.function(
              "string -> dyn", function((run, call) -> run.session().imageData(call.string(0))));
      default -> {}
    }
  }

  private static Implementation function(BiFunction<ImageRun, Call, Object> body) {
    return SourceLibrary.reading((call, run) -> body.apply((ImageRun) run, call));
  }

  /**
   * An attestor or attestation is passed around by its name, so no key reaches a message or the
   * trace.
   */
  private static MapValue names(Map<String, ?> named) {
    Map<String, String> names = new LinkedHashMap<>();
    named.keySet().forEach(name -> names.put(name, name));
    return MapValue.wrap(names);
  }

  private long verifySignatures(Call call) {
    return count(
        call.string(0),
        call.list(1),
        attestor -> session().verifySignature(call.string(0), attestor));
  }

  private long verifyAttestations(Call call) {
    JsonNode attestation = attestation(call.string(1));
    return count(
        call.string(0),
        call.list(2),
        attestor -> session().verifyAttestation(call.string(0), attestation, attestor));
  }

  /** Returns how many attestors vouch for an image; none for one that the policy is not about. */
  private long count(
      String image, ListValue attestors, Function<JsonNode, Optional<String>> objection) {
    if (!isMatched(image)) {
      trace()
          .step(
              Explanation.Kind.CONDITION,
              "%v is not among matchImageReferences",
              TextNode.valueOf(image));
      return 0;
    }
    long count = 0;
    for (Object name : attestors) {
      Optional<String> why = objection.apply(attestor(name));
      count += why.isEmpty() ? 1 : 0;
      VerifiedImages.of(context()).record(context().rule().policy(), image, why.isEmpty());
      trace()
          .step(
              Explanation.Kind.CONDITION,
              "attestor %v on %v: %v",
              TextNode.valueOf(name.toString()),
              TextNode.valueOf(image),
              TextNode.valueOf(why.orElse("verified")));
    }
    return count;
  }

  private boolean isMatched(String image) {
    if ((policy.globs().isEmpty() && policy.referenceTests().isEmpty())
        || policy.globs().covers(image, context().environment().settings().defaultRegistry())) {
      return true;
    }
    // An image that has been pinned still matches what its tag matched.
    int digest = image.indexOf('@');
    return passesAReferenceTest(image)
        || (digest >= 0 && passesAReferenceTest(image.substring(0, digest)));
  }

  private boolean passesAReferenceTest(String image) {
    ImageRun apart = apart();
    apart.reference = image;
    return policy.referenceTests().stream().anyMatch(test -> test.test(apart));
  }

  private JsonNode attestor(Object name) {
    Attestor attestor = name instanceof String text ? policy.attestors().get(text) : null;
    if (attestor == null) {
      throw new CelException("an attestor has to be one of `attestors`");
    }
    return resolvedAttestors.computeIfAbsent(name.toString(), unused -> attestor.resolve(apart()));
  }

  private JsonNode attestation(String name) {
    JsonNode attestation = policy.attestations().get(name);
    if (attestation == null) {
      throw new CelException("attestation not found in policy: " + name);
    }
    return attestation;
  }

  /**
   * Returns the images that {@code matchImageReferences} selects, in containers and by extractors.
   */
  List<ImageUse> matchedImages() {
    if (matched == null) {
      List<ImageUse> all = new ArrayList<>();
      ImageUse.podSpecOf(context().subject())
          .ifPresent(spec -> all.addAll(ImageUse.inContainers(object(), spec)));
      // An extractor takes the place of the containers whose name it has.
      all.removeIf(use -> policy.extractors().containsKey(use.group()));
      policy
          .extractors()
          .forEach(
              (name, extractor) ->
                  texts(name, extractor.json(apart()))
                      .forEach(image -> all.add(new ImageUse(name, "", image, ""))));
      matched =
          all.stream().filter(use -> !use.image().isEmpty() && isMatched(use.image())).toList();
    }
    return matched;
  }

  private JsonNode images() {
    if (images == null) {
      ObjectNode found = Json.object();
      if (ImageUse.podSpecOf(context().subject()).isPresent()) {
        ImageUse.CONTAINER_GROUPS.forEach(found::putArray);
      }
      policy.extractors().keySet().forEach(found::putArray);
      matchedImages().forEach(use -> ((ArrayNode) found.get(use.group())).add(use.image()));
      images = found;
    }
    return images;
  }

  private static List<String> texts(String extractor, JsonNode list) {
    if (!list.isArray() || !Json.array(Json.texts(list)).equals(list)) {
      throw new CelException("`images." + extractor + "` is no list of strings");
    }
    return Json.texts(list);
  }

  /**
   * Returns a run of its own for an expression that is evaluated while another one is running,
   * since a run has only one set of loop variables.
   */
  private ImageRun apart() {
    ImageRun other = new ImageRun(context(), policy);
    other.setTemplatePath(templatePath());
    other.depth = depth + 1;
    if (other.depth > DEEPEST) {
      throw new CelException("an attestor or an image extractor depends on itself");
    }
    return other;
  }

  ImageSession session() {
    if (session == null) {
      session = policy.service().orElseThrow().open(context(), policy.credentials());
    }
    return session;
  }
}
