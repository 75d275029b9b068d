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
import dev.pratique.kubernetes.internal.work.Threads;
import dev.pratique.spi.ApiResource;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.io.OutputStream;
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
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Stores a few kinds, and gives answers on demand that a real API server gives only under stress.
 * It has lists, watches and merge patches, and no validation.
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
                      subresources: [{subresource: ephemeralcontainers}, {subresource: exec}, {subresource: resize}]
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
            - metadata: {name: admissionregistration.k8s.io}
              versions:
                - version: v1
                  resources:
                    - {resource: mutatingwebhookconfigurations, scope: Cluster, responseKind: {kind: MutatingWebhookConfiguration}, %1$s}
                    - {resource: validatingwebhookconfigurations, scope: Cluster, responseKind: {kind: ValidatingWebhookConfiguration}, %1$s}
                    - {resource: validatingadmissionpolicies, scope: Cluster, responseKind: {kind: ValidatingAdmissionPolicy}, %1$s}
                    - {resource: validatingadmissionpolicybindings, scope: Cluster, responseKind: {kind: ValidatingAdmissionPolicyBinding}, %1$s}
            - metadata: {name: autoscaling}
              versions:
                - {version: v2, resources: [{resource: horizontalpodautoscalers, scope: Namespaced, responseKind: {kind: HorizontalPodAutoscaler}, %1$s}]}
                - {version: v1, resources: [{resource: horizontalpodautoscalers, scope: Namespaced, responseKind: {kind: HorizontalPodAutoscaler}, %1$s}]}
            - metadata: {name: kyverno.io}
              versions:
                - version: v1
                  resources:
                    - {resource: clusterpolicies, scope: Cluster, responseKind: {kind: ClusterPolicy}, %1$s, subresources: [{subresource: status}]}
                    - {resource: policies, scope: Namespaced, responseKind: {kind: Policy}, %1$s, subresources: [{subresource: status}]}
                - version: v2
                  resources: [{resource: policyexceptions, scope: Namespaced, responseKind: {kind: PolicyException}, %1$s}]
            - metadata: {name: wgpolicyk8s.io}
              versions:
                - version: v1alpha2
                  resources: [{resource: policyreports, scope: Namespaced, responseKind: {kind: PolicyReport}, %1$s}]
          """
              .formatted(VERBS));
  public static final Catalog CATALOG = Catalog.EMPTY.updatedBy(List.of(CORE, GROUPS));

  /** Whom the server takes its client for. */
  public static final String USER = "system:serviceaccount:pratique:pratique";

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
  private final List<Event> events = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("fake"));
  private Predicate<String> forbidden = request -> false;
  private final ObjectNode core = CORE.deepCopy();
  private final ObjectNode groups = GROUPS.deepCopy();
  private Predicate<String> held = request -> false;
  private int watchRound;
  private int forgottenUpTo;
  private int version;

  private record Event(String type, String key, JsonNode resource) {}

  public FakeApiServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.setExecutor(threads);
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

  /** Adds a kind to discovery, with every verb. */
  public synchronized void alsoServe(ApiResource kind) {
    JsonNode group =
        yaml(
            """
            metadata: {name: '%s'}
            versions: [{version: %s, resources: [{resource: %s, scope: %s, responseKind: {kind: %s}, verbs: [get, list, watch, delete]}]}]
            """
                .formatted(
                    kind.group(),
                    kind.version(),
                    kind.plural(),
                    kind.isNamespaced() ? "Namespaced" : "Cluster",
                    kind.kind()));
    ((ArrayNode) (kind.group().isEmpty() ? core : groups).path("items")).add(group);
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

  /**
   * Refuses the requests whose method, path and query a test accepts, and ends the open watches.
   */
  public synchronized void forbid(Predicate<String> requests) {
    forbidden = requests;
    watchRound++;
    notifyAll();
  }

  /** Leaves the requests that a test accepts unanswered, until the next call of this. */
  public synchronized void hold(Predicate<String> requests) {
    held = requests;
    notifyAll();
  }

  /** Makes changes that no watch sees, as when the server has compacted its history. */
  public synchronized void unwatched(Runnable changes) {
    forbid(request -> request.contains("watch=true"));
    // The server's threads need the lock to make the changes.
    Future<?> done = threads.submit(changes);
    while (!done.isDone()) {
      await(10);
    }
    forgottenUpTo = version;
    forbid(request -> false);
  }

  @SuppressWarnings("WaitNotInLoop") // The callers loop.
  private void await(long millis) {
    try {
      wait(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void watch(HttpExchange exchange) throws IOException {
    URI uri = exchange.getRequestURI();
    int seen = Integer.parseInt("0" + parameter(uri, "resourceVersion"));
    exchange.sendResponseHeaders(200, 0);
    try (OutputStream out = exchange.getResponseBody()) {
      out.flush();
      if (seen < forgottenUpTo) {
        out.write("{\"type\": \"ERROR\", \"object\": {\"code\": 410}}\n".getBytes(UTF_8));
        return;
      }
      for (int round = watchRound; round == watchRound; await(0)) {
        for (Event event : events.subList(seen, events.size())) {
          if (selects(uri, event.key(), event.resource())) {
            out.write(
                Trees.bytes(
                    Trees.object().put("type", event.type()).set("object", event.resource())));
            out.write('\n');
          }
        }
        seen = events.size();
        out.flush();
      }
    }
  }

  private static String parameter(URI uri, String name) {
    return Stream.of(String.valueOf(uri.getQuery()).split("&"))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> pair.substring(name.length() + 1))
        .findFirst()
        .orElse("");
  }

  private static boolean selects(URI uri, String key, JsonNode resource) {
    String collection = key.substring(0, key.lastIndexOf('/'));
    String[] label = parameter(uri, "labelSelector").split("=", 2);
    String field = parameter(uri, "fieldSelector");
    return (collection.equals(uri.getPath())
            || collection.replaceFirst("/namespaces/[^/]+/", "/").equals(uri.getPath()))
        && (label.length == 1
            ? label[0].isEmpty() || resource.path("metadata").path("labels").has(label[0])
            : Trees.label(resource, label[0]).equals(label[1]))
        && (field.isEmpty() || field.equals("metadata.name=" + Trees.metadata(resource, "name")));
  }

  private synchronized void serve(HttpExchange exchange) throws IOException {
    String line = exchange.getRequestMethod() + " " + exchange.getRequestURI();
    requests.add(line);
    JsonNode body = Trees.parse(exchange.getRequestBody().readAllBytes());
    while (held.test(line)) {
      await(0);
    }
    boolean watches = line.contains("watch=true");
    if (watches && !forbidden.test(line)) {
      watch(exchange);
      return;
    }
    var script = scripted.stream().filter(it -> !watches && line.contains(it.getKey())).findFirst();
    script.ifPresent(scripted::remove);
    Answer answer =
        forbidden.test(line)
            ? failure(403)
            : script
                .map(Map.Entry::getValue)
                .orElseGet(
                    () -> answer(exchange.getRequestMethod(), exchange.getRequestURI(), body));

    byte[] bytes = answer.body().getBytes(UTF_8);
    exchange.getResponseHeaders().add("Connection", "close");
    exchange.sendResponseHeaders(answer.code(), bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }

  private Answer answer(String method, URI uri, JsonNode body) {
    String path = uri.getPath().replaceFirst("/status$", "");
    ObjectNode existing = stored.get(path);
    if (List.of("/api", "/apis", "/readyz").contains(path)) {
      return new Answer(200, path.equals("/api") ? core : groups);
    } else if (path.endsWith("/selfsubjectaccessreviews")) {
      return new Answer(200, yaml("status: {allowed: true}"));
    } else if (path.endsWith("/selfsubjectreviews")) {
      return new Answer(200, yaml("status: {userInfo: {username: '" + USER + "'}}"));
    } else if (parameter(uri, "dryRun").equals("All")) {
      return new Answer(200, body);
    } else if (method.equals("POST")) {
      String key = path + "/" + Trees.metadata(body, "name");
      return stored.containsKey(key)
          ? failure(409)
          : store(key, body, UUID.randomUUID().toString());
    } else if (method.equals("GET") && String.valueOf(uri.getQuery()).contains("labelSelector")) {
      return list(uri);

    } else if (existing == null) {
      ObjectNode status = Trees.object().put("message", "status 404");
      status.putObject("details").put("name", path.substring(path.lastIndexOf('/') + 1));
      return new Answer(404, status);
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
      case "PATCH" -> store(path, merged(existing, body), Trees.uid(existing));
      case "DELETE" -> record("DELETED", path, stored.remove(path).deepCopy());
      default -> new Answer(200, existing);
    };
  }

  private static JsonNode merged(JsonNode target, JsonNode patch) {
    if (!patch.isObject()) {
      return patch;
    }
    ObjectNode result = target.isObject() ? target.deepCopy() : Trees.object();
    for (Map.Entry<String, JsonNode> field : patch.properties()) {
      if (field.getValue().isNull()) {
        result.remove(field.getKey());
      } else {
        result.set(field.getKey(), merged(result.path(field.getKey()), field.getValue()));
      }
    }
    return result;
  }

  private Answer list(URI uri) {
    ObjectNode list = Trees.object();
    list.putObject("metadata").put("resourceVersion", String.valueOf(version));
    ArrayNode items = list.putArray("items");
    stored.forEach(
        (key, resource) -> {
          if (selects(uri, key, resource)) {
            items.add(resource);
          }
        });
    return new Answer(200, list);
  }

  private Answer store(String key, JsonNode body, String uid) {
    ObjectNode resource = body.deepCopy();
    Trees.child(resource, "metadata").put("uid", uid);
    return record(stored.put(key, resource) == null ? "ADDED" : "MODIFIED", key, resource);
  }

  private Answer record(String type, String key, ObjectNode resource) {
    Trees.child(resource, "metadata").put("resourceVersion", String.valueOf(++version));
    events.add(new Event(type, key, resource));
    notifyAll();
    return new Answer(200, resource);
  }

  private static Answer failure(int code) {
    return new Answer(code, Trees.object().put("message", "status " + code));
  }

  @Override
  public void close() {
    forbid(request -> true);
    client.close();
    server.stop(0);
    threads.shutdown();
  }
}
