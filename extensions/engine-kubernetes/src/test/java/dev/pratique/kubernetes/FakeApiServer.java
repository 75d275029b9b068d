package dev.pratique.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pratique.Manifests;
import dev.pratique.kubernetes.internal.client.Api;
import dev.pratique.kubernetes.internal.client.Catalog;
import dev.pratique.kubernetes.internal.client.Connection;
import dev.pratique.kubernetes.internal.client.Trees;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Stores a few kinds, and gives answers on demand that a real API server gives only under stress.
 * It has no watches; the integration tests of the example controller cover those.
 */
public final class FakeApiServer implements AutoCloseable {
  private static final String VERBS = "verbs: [get, list, watch]";
  public static final JsonNode CORE =
      yaml(
          """
          items:
            - versions:
                - version: v1
                  resources:
                    - {resource: namespaces, scope: Cluster, responseKind: {kind: Namespace}, %1$s}
                    - {resource: configmaps, scope: Namespaced, responseKind: {kind: ConfigMap}, %1$s}
                    - {resource: secrets, scope: Namespaced, responseKind: {kind: Secret}, %1$s}
                    - resource: pods
                      scope: Namespaced
                      responseKind: {kind: Pod}
                      %1$s
                      subresources: [{subresource: ephemeralcontainers}, {subresource: exec}]
          """
              .formatted(VERBS));
  public static final JsonNode GROUPS =
      yaml(
          """
          items:
            - metadata: {name: apps}
              versions:
                - version: v1
                  resources:
                    - {resource: deployments, scope: Namespaced, responseKind: {kind: Deployment}, %1$s, subresources: [{subresource: scale}]}
            - metadata: {name: wgpolicyk8s.io}
              versions:
                - version: v1alpha2
                  resources: [{resource: policyreports, scope: Namespaced, responseKind: {kind: PolicyReport}, %1$s}]
          """
              .formatted(VERBS));
  public static final Catalog CATALOG = Catalog.EMPTY.updatedBy(List.of(CORE, GROUPS));

  private record Answer(int code, String body) {
    Answer(int code, JsonNode body) {
      this(code, body.toString());
    }
  }

  private final HttpServer server;
  private final KubernetesClient client;
  private final SortedMap<String, ObjectNode> stored = new TreeMap<>();
  private final List<Map.Entry<String, Answer>> scripted = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private int version;

  public FakeApiServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.start();
    client =
        new KubernetesClientBuilder()
            .withConfig(
                new ConfigBuilder(Config.empty())
                    .withMasterUrl("http://127.0.0.1:" + server.getAddress().getPort())
                    .withHttp2Disable(true)
                    .withRequestRetryBackoffLimit(1)
                    .withRequestTimeout(0)
                    .build())
            .build();
  }

  public static JsonNode yaml(String text) {
    return Manifests.text("document:\n" + text.indent(2)).read().get(0).tree().path("document");
  }

  public KubernetesClient client() {
    return client;
  }

  public Connection connect() {
    Connection connection = Connection.to(client);
    connection.discovery().refresh(Api.patiently());
    return connection;
  }

  /** Gives this answer to the next request whose method, path and query hold the text. */
  public synchronized void answerOnce(String text, int code, String body) {
    scripted.add(Map.entry(text, new Answer(code, yaml(body))));
  }

  /** Answers the next such request with HTTP 200 and a body that need not be JSON. */
  public synchronized void answerOnceWithText(String text, String body) {
    scripted.add(Map.entry(text, new Answer(200, body)));
  }

  public List<String> requests() {
    return requests;
  }

  private synchronized void serve(HttpExchange exchange) throws IOException {
    String line = exchange.getRequestMethod() + " " + exchange.getRequestURI();
    requests.add(line);
    JsonNode body = Trees.parse(exchange.getRequestBody().readAllBytes());
    var script = scripted.stream().filter(it -> line.contains(it.getKey())).findFirst();
    script.ifPresent(scripted::remove);
    Answer answer =
        script
            .map(Map.Entry::getValue)
            .orElseGet(() -> answer(exchange.getRequestMethod(), exchange.getRequestURI(), body));
    byte[] bytes = answer.body().getBytes(UTF_8);
    exchange.getResponseHeaders().add("Connection", "close");
    exchange.sendResponseHeaders(answer.code(), bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }

  private Answer answer(String method, URI uri, JsonNode body) {
    String path = uri.getPath();
    ObjectNode existing = stored.get(path);
    if (List.of("/api", "/apis", "/readyz").contains(path)) {
      return new Answer(200, path.equals("/api") ? CORE : GROUPS);
    } else if (method.equals("POST")) {
      String key = path + "/" + Trees.metadata(body, "name");
      return stored.containsKey(key)
          ? failure(409)
          : store(key, body, UUID.randomUUID().toString());
    } else if (method.equals("GET") && String.valueOf(uri.getQuery()).contains("labelSelector")) {
      return list(path, uri.getQuery().replaceAll(".*labelSelector=([^&]*).*", "$1").split("=", 2));
    } else if (existing == null) {
      return failure(404);
    }
    String expected =
        body.at(
                method.equals("DELETE")
                    ? "/preconditions/resourceVersion"
                    : "/metadata/resourceVersion")
            .asText();
    if (!expected.isEmpty() && !expected.equals(Trees.metadata(existing, "resourceVersion"))) {
      return failure(409);
    }
    return switch (method) {
      case "PUT" -> store(path, body, Trees.uid(existing));
      case "DELETE" -> new Answer(200, stored.remove(path));
      default -> new Answer(200, existing);
    };
  }

  private Answer list(String path, String[] label) {
    ObjectNode list = Trees.object();
    ArrayNode items = list.putArray("items");
    stored.forEach(
        (key, resource) -> {
          String collection = key.substring(0, key.lastIndexOf('/'));
          if ((collection.equals(path)
                  || collection.replaceFirst("/namespaces/[^/]+/", "/").equals(path))
              && (label.length == 1 || Trees.label(resource, label[0]).equals(label[1]))) {
            items.add(resource);
          }
        });
    return new Answer(200, list);
  }

  private Answer store(String key, JsonNode body, String uid) {
    ObjectNode resource = body.deepCopy();
    Trees.child(resource, "metadata")
        .put("uid", uid)
        .put("resourceVersion", String.valueOf(++version));
    stored.put(key, resource);
    return new Answer(200, resource);
  }

  private static Answer failure(int code) {
    return new Answer(code, Trees.object().put("message", "status " + code));
  }

  @Override
  public void close() {
    client.close();
    server.stop(0);
  }
}
