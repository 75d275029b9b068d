package dev.pratique.controller;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pratique.Deadline;
import dev.pratique.Manifests;
import dev.pratique.testing.ControlPlane;
import dev.pratique.testing.Corpus;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;

/** A control plane with Kyverno's CRDs and the shipped RBAC, and an administrator's way into it. */
final class TestCluster implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String BARRIER = "barrier.pratique.test";

  /** What the API server answered. */
  record Reply(int code, JsonNode body) {
    boolean succeeded() {
      return code / 100 == 2;
    }

    String message() {
      return body.path("message").asText();
    }
  }

  final ControlPlane plane;
  final KubernetesClient admin;
  private final Path controllerKubeconfig;
  private final List<Replica> replicas = new CopyOnWriteArrayList<>();

  /** Has the CRDs of Kyverno 1.17, which clusters still have installed. */
  TestCluster() {
    this(Corpus.path("crds"));
  }

  TestCluster(Path crds) {
    this(
        plane -> {
          plane.kubectl("create", "-R", "-f", crds.toString());
          plane.kubectl("apply", "-f", "deploy/rbac.yaml");
        });
  }

  /** Takes what installs the CRDs, and the service account with its roles. */
  TestCluster(Consumer<ControlPlane> installation) {
    plane = ControlPlane.startWithControllers();
    installation.accept(plane);
    plane.kubectl("wait", "--for=condition=Established", "--timeout=110s", "crd", "--all");
    controllerKubeconfig =
        plane.kubeconfig(plane.kubectl("create", "token", "pratique", "-n", "pratique"));
    Config config = Config.fromKubeconfig(plane.kubeconfig().toFile());
    // A retry would hide a failed webhook call.
    config.setRequestRetryBackoffLimit(0);
    admin = new KubernetesClientBuilder().withConfig(config).build();
  }

  /** Returns a replica that runs as the shipped service account and is called at a port. */
  Replica replica(int port, int calledAt, String... options) {
    List<String> all =
        new ArrayList<>(
            List.of(
                "--kubeconfig=" + controllerKubeconfig,
                "--namespace=pratique",
                "--url=https://127.0.0.1:" + calledAt));
    all.addAll(List.of(options));
    Replica replica = new Replica(port, all);
    replicas.add(replica);
    return replica;
  }

  Replica replica(String... options) {
    int port = Replica.freePort();
    return replica(port, port, options);
  }

  /** Sends a request, again if the API server turns it away unseen, as while a cache fills. */
  Reply send(String method, String path, String yaml) {
    Deadline deadline = Deadline.after(PATIENCE);
    Reply reply = sendOnce(method, path, yaml);
    while (reply.code() == 429 && !deadline.isExpired()) {
      Replica.pause(200);
      reply = sendOnce(method, path, yaml);
    }
    return reply;
  }

  private Reply sendOnce(String method, String path, String yaml) {
    HttpClient http = admin.getHttpClient();
    var request = http.newHttpRequestBuilder().uri(plane.url() + path);
    if (!method.equals("GET")) {
      String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
      request.method(
          method,
          type,
          yaml.isEmpty() ? "{}" : Manifests.text(yaml).read().get(0).tree().toString());
    }
    try {
      HttpResponse<String> response =
          http.sendAsync(request.build(), String.class).get(60, TimeUnit.SECONDS);
      return new Reply(response.code(), JSON.readTree(response.body()));
    } catch (IOException | InterruptedException | ExecutionException | TimeoutException e) {
      throw new IllegalStateException(method + " " + path, e);
    }
  }

  /** Sends a request that has to succeed. */
  JsonNode must(String method, String path, String yaml) {
    Reply reply = send(method, path, yaml);
    assertThat(reply.succeeded()).as("%s %s: %s", method, path, reply.message()).isTrue();
    return reply.body();
  }

  /** Returns a resource, or a missing node. */
  JsonNode get(String path) {
    Reply reply = send("GET", path, "");
    assertThat(reply.code()).as(reply.message()).isIn(200, 404);
    return reply.succeeded() ? reply.body() : MissingNode.getInstance();
  }

  boolean has(String path) {
    return !get(path).isMissingNode();
  }

  /** Creates a namespace that can hold Pods. The labels are the inside of a YAML map. */
  void namespace(String name, String labels) {
    must("POST", "/api/v1/namespaces", namespaceYaml(name, labels));
    await(
        "a service account", () -> has("/api/v1/namespaces/" + name + "/serviceaccounts/default"));
  }

  static String namespaceYaml(String name, String labels) {
    return "{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {%s}}}"
        .formatted(name, labels);
  }

  static String pod(String name, String image, String memory) {
    return """
        apiVersion: v1
        kind: Pod
        metadata: {name: %s}
        spec:
          containers: [{name: app, image: '%s', resources: {limits: {memory: %s}}}]
        """
        .formatted(name, image, memory);
  }

  static String pods(String namespace) {
    return "/api/v1/namespaces/" + namespace + "/pods";
  }

  static String configMaps(String namespace) {
    return "/api/v1/namespaces/" + namespace + "/configmaps";
  }

  static String configMap(String name, String labels) {
    return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {%s}}, data: {key: v}}"
        .formatted(name, labels);
  }

  static String reports(String namespace) {
    return "/apis/wgpolicyk8s.io/v1alpha2/namespaces/" + namespace + "/policyreports";
  }

  static String reportOn(JsonNode resource) {
    JsonNode metadata = resource.path("metadata");
    return reports(metadata.path("namespace").asText()) + "/" + metadata.path("uid").asText();
  }

  /** Returns the contents of the controller's state Secrets of a type; of all if it is empty. */
  List<JsonNode> state(String type) {
    String selector = "pratique.dev/state" + (type.isEmpty() ? "" : "%3D" + type);
    List<JsonNode> contents = new ArrayList<>();
    for (JsonNode secret :
        get("/api/v1/namespaces/pratique/secrets?labelSelector=" + selector).path("items")) {
      byte[] packed = Base64.getDecoder().decode(secret.at("/data/state.json.gz").asText());
      try (InputStream json = new GZIPInputStream(new ByteArrayInputStream(packed))) {
        contents.add(JSON.readTree(json));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return contents;
  }

  static String clusterPolicy(String name, String spec) {
    return "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: %s}\nspec:\n%s"
        .formatted(name, spec.indent(2));
  }

  /** Applies a ClusterPolicy, and waits until it says that it is in force. */
  void enforce(String name, String spec) {
    plane.apply(clusterPolicy(name, spec));
    await("policy " + name + " to be ready", () -> isReady(policy(name)));
    awaitWebhooksInEffect();
  }

  /**
   * The API server takes in webhook configurations through a watch, in order. So once it acts on a
   * newer one, whose Service does not exist, it also acts on the controller's.
   */
  void awaitWebhooksInEffect() {
    for (String side : List.of("Mutating", "Validating")) {
      String name = UUID.randomUUID().toString();
      String configurations = configurations(side.toLowerCase(Locale.ROOT));
      must(
          "POST",
          configurations,
          """
          apiVersion: admissionregistration.k8s.io/v1
          kind: %1$sWebhookConfiguration
          metadata: {name: %2$s}
          webhooks:
            - name: %3$s
              clientConfig: {service: {namespace: default, name: none}}
              rules: [{apiGroups: [""], apiVersions: [v1], resources: [podtemplates], operations: [CREATE]}]
              objectSelector: {matchLabels: {barrier: %2$s}}
              admissionReviewVersions: [v1]
              sideEffects: None
          """
              .formatted(side, name, BARRIER));
      String probe =
          """
          apiVersion: v1
          kind: PodTemplate
          metadata: {name: probe, labels: {barrier: %s}}
          template: {spec: {containers: [{name: app, image: app}]}}
          """
              .formatted(name);
      String rehearsal = "/api/v1/namespaces/kube-system/podtemplates?dryRun=All";
      await("the barrier", () -> send("POST", rehearsal, probe).message().contains(BARRIER));
      must("DELETE", configurations + "/" + name, "");
    }
  }

  static String configurations(String side) {
    return "/apis/admissionregistration.k8s.io/v1/" + side + "webhookconfigurations";
  }

  /** Waits until the API server answers again, and knows of its custom resources. */
  void restartApiServer() {
    plane.restartApiServer();
    await(
        "the API server",
        () -> {
          try {
            return send("GET", "/apis/kyverno.io/v1/clusterpolicies", "").succeeded();
          } catch (IllegalStateException connectionFromBefore) {
            return false;
          }
        });
  }

  JsonNode policy(String name) {
    return get("/apis/kyverno.io/v1/clusterpolicies/" + name);
  }

  static boolean isReady(JsonNode policy) {
    JsonNode condition = policy.at("/status/conditions/0");
    return condition.path("status").asText().equals("True")
        && condition.path("observedGeneration").equals(policy.at("/metadata/generation"));
  }

  JsonNode webhooks(String side) {
    return get(configurations(side) + "/pratique");
  }

  /** Returns the API server's own count of calls that failed or got a malformed answer. */
  long failedWebhookCalls() {
    return plane
        .kubectl("get", "--raw=/metrics")
        .lines()
        .filter(line -> !line.contains(BARRIER))
        .filter(
            line ->
                line.startsWith("apiserver_admission_webhook_fail_open_count")
                    || (line.startsWith("apiserver_admission_webhook_rejection_count")
                        && !line.contains("error_type=\"no_error\"")))
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  void await(String what, BooleanSupplier condition) {
    Deadline deadline = Deadline.after(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (deadline.isExpired()) {
        throw new AssertionError("gave up waiting for " + what + "\n" + logs());
      }
      Replica.pause(150);
    }
  }

  String logs() {
    return replicas.stream().map(Replica::log).collect(Collectors.joining("\n----\n"));
  }

  /** Kills the replicas, and takes away what would affect the next test. */
  void reset() {
    replicas.forEach(Replica::close);
    replicas.clear();
    plane.kubectl(
        "delete", "mutatingwebhookconfigurations,validatingwebhookconfigurations", "--all");
    must("DELETE", "/apis/kyverno.io/v1/clusterpolicies", "");
    must("DELETE", "/apis/coordination.k8s.io/v1/namespaces/pratique/leases", "");
    must("DELETE", "/api/v1/namespaces/pratique/secrets", "");
  }

  @Override
  public void close() {
    replicas.forEach(Replica::close);
    admin.close();
    plane.close();
  }
}
