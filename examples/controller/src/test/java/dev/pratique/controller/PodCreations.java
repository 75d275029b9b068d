package dev.pratique.controller;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pratique.testing.ControlPlane;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Creates one Pod again and again as a dry run, and reads how long its admission took. */
final class PodCreations {
  private static final String METRIC = "apiserver_admission_controller_admission_duration_seconds";

  /** The mean times in the API server's two plugins, and each request's time at the client. */
  record Times(double policyMicros, double webhookMicros, List<Double> requestMillis) {}

  private final ControlPlane plane;
  private final HttpClient http;
  private final ObjectNode pod = WarmUp.sampleReview().at("/request/object").deepCopy();

  private String after = "";

  PodCreations(ControlPlane plane) {
    Config config = Config.fromKubeconfig(plane.kubeconfig().toFile());
    config.setHttp2Disable(true);
    this.plane = plane;
    this.http = new KubernetesClientBuilder().withConfig(config).build().getHttpClient();
    pod.withObject("/metadata").retain("name", "labels");
  }

  boolean deniesPrivileged(String namespace) {
    ObjectNode privileged = pod.deepCopy();
    privileged.withObject("/spec").put("hostPID", true);
    HttpResponse<String> response = send(creation(namespace, privileged));
    return !response.isSuccessful() && response.body().contains("denied");
  }

  /** The API server's times are of all creations since the last call. */
  Times time(String namespace, int clients, int pods) {
    HttpRequest request = creation(namespace, pod);
    // A scrape takes as long as hundreds of requests, in which a fresh replica would catch up.
    String before = after;
    ExecutorService threads = Executors.newFixedThreadPool(clients);
    List<Double> millis =
        Stream.generate(
                () -> CompletableFuture.supplyAsync(() -> repeat(request, pods / clients), threads))
            .limit(clients)
            .toList()
            .stream()
            .flatMap(client -> client.join().stream())
            .toList();
    threads.shutdown();
    after = metrics();
    return new Times(
        meanMicros(before, after, "ValidatingAdmissionPolicy"),
        meanMicros(before, after, "ValidatingAdmissionWebhook"),
        millis);
  }

  private List<Double> repeat(HttpRequest request, int times) {
    List<Double> millis = new ArrayList<>();
    while (millis.size() < times) {
      long start = System.nanoTime();
      HttpResponse<String> response = send(request);
      millis.add((System.nanoTime() - start) / 1e6);
      if (!response.isSuccessful()) {
        throw new IllegalStateException(response.body());
      }
    }
    return millis;
  }

  private HttpRequest creation(String namespace, ObjectNode body) {
    return http.newHttpRequestBuilder()
        .uri(plane.url() + TestCluster.pods(namespace) + "?dryRun=All")
        .post("application/json", body.toString())
        .build();
  }

  private String metrics() {
    return send(http.newHttpRequestBuilder().uri(plane.url() + "/metrics").build()).body();
  }

  private HttpResponse<String> send(HttpRequest request) {
    return http.sendAsync(request, String.class).join();
  }

  private static double meanMicros(String before, String after, String plugin) {
    return 1e6
        * (sample(after, "_sum", plugin) - sample(before, "_sum", plugin))
        / (sample(after, "_count", plugin) - sample(before, "_count", plugin));
  }

  private static double sample(String metrics, String suffix, String plugin) {
    String series = METRIC + suffix + "{name=\"" + plugin + "\",operation=\"CREATE\"";
    return metrics
        .lines()
        .filter(line -> line.startsWith(series))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
