package dev.pratique.image.internal.host;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pratique.internal.value.json.Json;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a policy may log in with. It is part of every cache key, so that nothing which was read with
 * one policy's rights is shown to another.
 *
 * @param namespace the one that the policy is confined to; empty if it is cluster-wide
 * @param secrets the policy's pull secrets, as {@code NAME} or {@code NAMESPACE/NAME}
 * @param resourceSecrets those of the resource, as {@code NAMESPACE/NAME}
 */
public record RegistryAccess(
    String namespace,
    List<String> secrets,
    List<String> resourceSecrets,
    List<String> providers,
    boolean allowsInsecure) {
  private static final int MAX_RESOURCE_SECRETS = 16;
  private static final List<String> POD_SPECS =
      List.of("/spec", "/spec/template/spec", "/spec/jobTemplate/spec/template/spec");

  /**
   * Reads {@code imageRegistryCredentials} or {@code credentials}, with its variables substituted.
   */
  public static RegistryAccess of(Optional<String> namespace, JsonNode credentials) {
    return new RegistryAccess(
        namespace.orElse(""),
        Json.texts(credentials.path("secrets")),
        List.of(),
        Json.texts(credentials.path("providers")),
        credentials.path("allowInsecureRegistry").asBoolean());
  }

  public boolean isConfined() {
    return !namespace.isEmpty();
  }

  public RegistryAccess withSecrets(List<String> more) {
    return new RegistryAccess(
        namespace,
        Stream.concat(secrets.stream(), more.stream()).toList(),
        resourceSecrets,
        providers,
        allowsInsecure);
  }

  /** Adds the {@code imagePullSecrets} of a Pod or a Pod template, which are in its namespace. */
  public RegistryAccess withSecretsOf(JsonNode resource, String resourceNamespace) {
    Set<String> names = new LinkedHashSet<>();
    for (String spec : resourceNamespace.isEmpty() ? List.<String>of() : POD_SPECS) {
      resource
          .at(spec)
          .path("imagePullSecrets")
          .forEach(secret -> names.add(resourceNamespace + "/" + Json.text(secret, "name")));
    }
    return new RegistryAccess(
        namespace,
        secrets,
        names.stream().limit(MAX_RESOURCE_SECRETS).toList(),
        providers,
        allowsInsecure);
  }
}
