package dev.pratique.kubernetes.internal.client;

import io.fabric8.kubernetes.client.KubernetesClient;

/** The ways into one cluster. Thread-safe. */
public record Connection(
    KubernetesClient client, Api api, Discovery discovery, Resources resources) {
  public static Connection to(KubernetesClient client) {
    Api api = new Api(client);
    Discovery discovery = new Discovery(api);
    return new Connection(client, api, discovery, new Resources(api, discovery));
  }

  public Catalog catalog() {
    return discovery.catalog();
  }
}
