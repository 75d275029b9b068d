package dev.pratique.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pratique.Deadline;
import dev.pratique.Decision;
import dev.pratique.Limits;
import dev.pratique.Manifests;
import dev.pratique.PolicyEngine;
import dev.pratique.PolicySet;
import dev.pratique.image.internal.crypto.Digest;
import dev.pratique.image.spi.ImageRegistry;
import dev.pratique.image.spi.RegistryReply;
import dev.pratique.internal.value.image.ImageReference;
import dev.pratique.internal.value.json.Json;
import dev.pratique.internal.value.json.JsonText;
import dev.pratique.spi.Lookup;
import dev.pratique.spi.ResourceSource;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Builds the policies and resources of this module's tests. JSON fragments use single quotes. */
public final class Policies {
  private Policies() {}

  public static JsonNode json(String text) {
    return JsonText.parse(text.replace('\'', '"'), Limits.defaults());
  }

  public static String quoted(String text) {
    return JsonText.write(TextNode.valueOf(text));
  }

  /** Returns an enforcing policy {@code p} with these rules. */
  public static String policy(String... rules) {
    return json("{'apiVersion':'kyverno.io/v1','kind':'ClusterPolicy','metadata':{'name':'p'},'spec':"
            + "{'validationFailureAction':'Enforce','rules':["
            + String.join(",", rules)
            + "]}}")
        .toString();
  }

  public static String rule(String name, String kind, String fields) {
    return "{'name':'"
        + name
        + "','match':{'any':[{'resources':{'kinds':['"
        + kind
        + "']}}]},"
        + fields
        + "}";
  }

  /** Returns a policy whose rule {@code r} checks all images of Pods, with these fields. */
  public static String verifying(String fields) {
    return policy(rule("r", "Pod", verifyImages(fields)));
  }

  public static String verifyImages(String fields) {
    return "'verifyImages':[{'imageReferences':['*']," + fields + "}]";
  }

  public static String attestors(String... entries) {
    return "'attestors':[{'entries':[" + String.join(",", entries) + "]}]";
  }

  public static String key(ImageSigner signer) {
    return "{'keys':{'publicKeys':" + quoted(signer.pem()) + "}}";
  }

  public static ObjectNode pod(String... images) {
    ObjectNode pod =
        (ObjectNode)
            json("{'apiVersion':'v1','kind':'Pod','metadata':{'name':'web','namespace':'shop'}}");
    ArrayNode containers = pod.putObject("spec").putArray("containers");
    for (String image : images) {
      containers.addObject().put("name", "c" + containers.size()).put("image", image);
    }
    return pod;
  }

  public static ObjectNode deployment(int replicas, String... images) {
    ObjectNode deployment = pod().put("apiVersion", "apps/v1").put("kind", "Deployment");
    deployment
        .putObject("spec")
        .put("replicas", replicas)
        .putObject("template")
        .set("spec", pod(images).get("spec"));
    return deployment;
  }

  /** Returns a copy with a JSON value at a path of object fields. */
  public static JsonNode with(JsonNode resource, String path, String value) {
    return Json.with(resource, List.of(path.split("/")), json(value));
  }

  public static PolicySet compile(ImageSettings settings, String... documents) {
    return compile(PolicyEngine.builder().extension(settings), documents);
  }

  public static PolicySet compile(PolicyEngine.Builder engine, String... documents) {
    return engine.build().compile(Manifests.text(String.join("\n---\n", documents))).orElseThrow();
  }

  /** Returns each result as {@code status: message}. */
  public static List<String> results(Decision decision) {
    return decision.results().stream()
        .map(result -> result.status().name().toLowerCase(Locale.ROOT) + ": " + result.message())
        .toList();
  }

  /** Drops the tag from a name that has a digest too. */
  public static String untagged(String image) {
    return ImageReference.parse(image, "docker.io").reference();
  }

  /** Serves these resources, whatever their kind. */
  public static ResourceSource resources(JsonNode... stored) {
    return new ResourceSource() {
      @Override
      public Lookup<JsonNode> get(
          String apiVersion, String kind, String namespace, String name, Deadline deadline) {
        return Lookup.ofNullable(
            Stream.of(stored)
                .filter(one -> one.at("/metadata/name").asText().equals(name))
                .filter(one -> one.at("/metadata/namespace").asText().equals(namespace))
                .findFirst()
                .orElse(null));
      }

      @Override
      public Lookup<List<JsonNode>> list(
          String apiVersion, String kind, String namespace, Deadline deadline) {
        return Lookup.found(List.of(stored));
      }
    };
  }

  public static JsonNode secret(String namespace, String name, String key, String value) {
    ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
    secret.putObject("metadata").put("namespace", namespace).put("name", name);
    secret.putObject("data").put(key, Base64.getEncoder().encodeToString(value.getBytes(UTF_8)));
    return secret;
  }

  /** Returns a registry in which an image has one referrer, with one layer. */
  public static ImageRegistry serving(
      Digest image, String artifactType, String layerType, byte[] layer) {
    byte[] manifest =
        JsonText.bytes(
            json(
                "{'config':{'mediaType':'%s'},'subject':{'digest':'%s'},'layers':[{'mediaType':'%s','digest':'%s'}]}"
                    .formatted(artifactType, image, layerType, Digest.of(layer))));
    byte[] referrers =
        JsonText.bytes(json("{'manifests':[{'digest':'" + Digest.of(manifest) + "'}]}"));
    return request ->
        RegistryReply.found(
            switch (request.kind()) {
              case REFERRERS -> referrers;
              case MANIFEST -> manifest;
              case BLOB -> layer;
            });
  }
}
