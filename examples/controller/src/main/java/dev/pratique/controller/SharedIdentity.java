package dev.pratique.controller;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The certificate that the replicas share through a Secret. Whoever finds it missing, near its end
 * or made for another host writes a new one, and the API server lets only one of them win.
 */
final class SharedIdentity implements Callable<Identity> {
  private static final String NAME = "pratique-tls";
  private static final String HOSTS = "pratique.dev/hosts";
  private static final Duration RENEWAL = Duration.ofDays(30);

  private final KubernetesClient client;
  private final String namespace;
  private final String host;
  private @Nullable Identity last;

  SharedIdentity(KubernetesClient client, String namespace, String host) {
    this.client = client;
    this.namespace = namespace;
    this.host = host;
  }

  @Override
  public Identity call() throws GeneralSecurityException, IOException {
    try {
      last = readOrWrite();
    } catch (KubernetesClientException e) {
      if (e.getCode() != 409) {
        throw e;
      }
      last = readOrWrite();
    }
    return last;
  }

  private Identity readOrWrite() throws GeneralSecurityException, IOException {
    Secret stored = client.secrets().inNamespace(namespace).withName(NAME).get();
    Set<String> hosts = new TreeSet<>(Set.of(host));
    if (stored == null) {
      // If it was deleted, putting back the one in use breaks no call.
      Identity identity = last != null ? last : Identity.create(hosts);
      client.resource(secret(identity, hosts)).create();
      return identity;
    }
    Identity old =
        new Identity(field(stored, "tls.crt"), field(stored, "tls.key"), field(stored, "ca.crt"));
    List<String> covered =
        List.of(stored.getMetadata().getAnnotations().getOrDefault(HOSTS, "").split(",", -1));
    if (covered.contains(host) && old.expiry().isAfter(Instant.now().plus(RENEWAL))) {
      return old;
    }
    // Other replicas go on presenting the old one for a moment, perhaps under another name.
    covered.stream().filter(name -> !name.isEmpty()).forEach(hosts::add);
    Identity fresh = Identity.create(hosts);
    Identity renewed = new Identity(fresh.chain(), fresh.key(), fresh.chain() + old.chain());
    Secret replacement = secret(renewed, hosts);
    replacement.getMetadata().setResourceVersion(stored.getMetadata().getResourceVersion());
    client.resource(replacement).update();
    return renewed;
  }

  private Secret secret(Identity identity, Set<String> hosts) {
    return new SecretBuilder()
        .withNewMetadata()
        .withNamespace(namespace)
        .withName(NAME)
        .addToAnnotations(HOSTS, String.join(",", hosts))
        .endMetadata()
        .withType("kubernetes.io/tls")
        .withStringData(
            Map.of(
                "tls.crt",
                identity.chain(),
                "tls.key",
                identity.key(),
                "ca.crt",
                identity.authority()))
        .build();
  }

  private static String field(Secret secret, String key) {
    return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), UTF_8);
  }
}
